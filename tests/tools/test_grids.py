from tools import grids


def test_a_grid_that_is_off_by_a_row_is_not_right(monkeypatch, capsys):
    grids.main(["--first", "4500", "--count", "1"])
    assert capsys.readouterr().out.startswith("no hand: 1 of 1 right")
    find = grids.find_grid
    monkeypatch.setattr(grids, "find_grid", lambda *asked: find(*asked).shifted(0, 1))
    studio, scene, _ = grids.table(4500)
    assert grids.worst_centre(studio, scene) > grids.RIGHT
