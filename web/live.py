"""What anyone on the home network may watch."""

from flask import Blueprint, Response, abort, current_app, jsonify, render_template, stream_with_context

from referee.board import CLOCKWISE
from referee.state import State
from web import stream, words
from web.context import services, table
from web.guard import public
from web.state import state_of

blueprint = Blueprint("live", __name__)


@blueprint.get("/")
@public
def page() -> str:
    return render_template("live.html", state=state_of(table().published), virtual=services().virtual is not None)


@blueprint.get("/rules")
@public
def rules() -> str:
    published = table().published
    starts = [State.start(seats, published.settings.size) for seats in (("S", "N"), CLOCKWISE)]
    set_ups = [
        {"position": start.position(), "homes": {seat: start.board.home(seat, start.seats) for seat in start.seats}}
        for start in starts
    ]
    in_force = published.view.get("rules", published.settings.rules)
    return render_template("rules.html", set_ups=set_ups, in_force=in_force, words=words)


@blueprint.get("/api/state")
@public
def state() -> Response:
    return jsonify(state_of(table().published))


@blueprint.get("/api/events")
@public
def events() -> Response:
    viewers: stream.Viewers = current_app.extensions["viewers"]
    viewers.enter()
    response = Response(stream_with_context(stream.events(table())), mimetype="text/event-stream")
    response.call_on_close(viewers.leave)
    return response


@blueprint.get("/api/symbols/<seat>.png")
@public
def symbol(seat: str) -> Response:
    png = table().published.symbols.get(seat) or abort(404)
    # The address carries the picture's checksum.
    return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=86400"})


@blueprint.get("/healthz")
@public
def health() -> Response:
    trouble = table().trouble()
    return Response(f"{trouble or 'ok'}\n", 503 if trouble else 200, mimetype="text/plain")
