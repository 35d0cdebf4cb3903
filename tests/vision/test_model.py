import hashlib
import json

import pytest

from tools.left_out import FAMILIES
from vision.model.runtime import FOLDER


@pytest.mark.parametrize("name", ["cells", "hands", "overview"])
def test_a_shipped_network_is_the_one_that_training_wrote_into_the_manifest(name):
    entry = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))[name]
    assert entry["sha256"] == hashlib.sha256((FOLDER / f"{name}.onnx").read_bytes()).hexdigest()
    assert entry["left_out"] == list(FAMILIES)
