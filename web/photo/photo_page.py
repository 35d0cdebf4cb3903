"""Checking a photo or a short video. It is sent in pieces, since a phone's largest are bigger than any request."""

from base64 import b64encode
from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Protocol

from flask import Blueprint, Response, jsonify, render_template, request

from referee.refusals import Refused
from web import refusal_text
from web.camera.perception import Perception
from web.camera.tips import perception_tips
from web.language import _
from web.security import guard

PIECE_BYTES = 8 * 2**20


class PhotoRefusal(StrEnum):
    PHOTO_TOO_LARGE = auto()
    INTERRUPTED = auto()
    """A piece is missing, or another file has been sent meanwhile."""
    UNREADABLE = auto()
    NO_MEMORY = auto()


@dataclass(frozen=True)
class CheckedPhoto:
    perception: Perception
    board_problem: str | None
    position: str | None
    drawing_jpeg: bytes


class PhotoChecks(Protocol):
    """A `name` is one that the sender has made up for its file. Both methods may raise `Refused`."""

    most_bytes: int

    def add(self, name: str, offset: int, piece: bytes) -> None: ...

    def check(self, name: str) -> CheckedPhoto: ...


def blueprint(photos: PhotoChecks) -> Blueprint:
    routes = Blueprint("photo", __name__, "static", "/static/photo", "templates")

    def too_large() -> str:
        return _("That is over %(size)d MB. Send a photo, or a few seconds of video.", size=photos.most_bytes // 10**6)

    @routes.errorhandler(Refused)
    def refused(refusal: Refused) -> Response:
        answers: dict[str, tuple[str, int]] = {
            PhotoRefusal.PHOTO_TOO_LARGE: (too_large(), 413),
            PhotoRefusal.INTERRUPTED: (_("Part of the file went missing on the way. Send it again."), 409),
            PhotoRefusal.UNREADABLE: (_("I cannot read that as a photo or a video. Send a JPEG, HEIC or MP4."), 400),
            PhotoRefusal.NO_MEMORY: (
                _("That photo needs more memory than I have. Send a JPEG, or a smaller one."),
                413,
            ),
        }
        known = answers.get(refusal.code)
        return refusal_text.answer(refusal.code, *known) if known else refusal_text.refused(refusal)

    @routes.get("/photo")
    def page() -> str:
        limits = {"piece": PIECE_BYTES, "most": photos.most_bytes, "tooLarge": too_large()}
        return render_template("photo.html", limits=limits)

    @routes.post("/api/photos/<name>/<int:offset>")
    @guard.takes_up_to(PIECE_BYTES, PhotoRefusal.PHOTO_TOO_LARGE)
    def add(name: str, offset: int) -> Response:
        photos.add(name, offset, request.get_data())
        return jsonify({})

    @routes.post("/api/photos/<name>/check")
    def check(name: str) -> Response:
        checked = photos.check(name)
        return jsonify(
            good=not checked.perception.causes,
            position=checked.position,
            causes=[{"code": cause, "cells": cells} for cause, cells in checked.perception.causes.items()],
            advice=[asdict(tip) for tip in perception_tips(checked.perception, checked.board_problem, moving=False)],
            drawing=f"data:image/jpeg;base64,{b64encode(checked.drawing_jpeg).decode()}",
        )

    return routes
