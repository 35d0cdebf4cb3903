"""The list of games, and the review of one."""

from datetime import UTC, datetime

from flask import Blueprint, Response, jsonify, redirect, render_template, request, url_for
from msgspec import Struct
from werkzeug.wrappers import Response as Redirect

from referee.formats.game_json import Json
from referee.formats.lexer import Unreadable
from referee.formats.notation import write_game
from referee.records.names import LONGEST_NAME, tidy_name
from referee.records.summary import GameSummary
from referee.records.totals import evening_score
from referee.refusals import Refused, RequestRefusal
from web import request_body, words
from web.context import table
from web.games import analysis_routes, error_text, import_export, labels, videos
from web.games.game_services import GameServices
from web.games.replay import review_of
from web.security.guard import for_guests, is_owner

PAGE_ROWS = 20
OPEN_TOTALS = 20
"""How many players' totals show before the rest are unfolded."""
_MOST_GAMES_AN_EVENING = 100
"""How many of the newest games are searched for this evening's score."""


class _Renaming(Struct):
    title: str | None = None
    names: dict[str, str] | None = None


def blueprint(library: GameServices) -> Blueprint:
    pages = Blueprint("games", __name__, "static", "/static/games", "templates")
    pages.register_error_handler(Unreadable, error_text.of_typed_game)
    pages.context_processor(
        lambda: {"labels": labels, "words": words, "longest": {"name": LONGEST_NAME, "title": labels.LONGEST_TITLE}}
    )
    _add_list(pages, library)
    _add_review(pages, library)
    analysis_routes.add_routes(pages, library)
    import_export.add_routes(pages, library)
    videos.add_routes(pages, library.uploads)
    return pages


def _add_list(pages: Blueprint, library: GameServices) -> None:
    @pages.get("/games")
    @for_guests
    def index() -> str | Redirect:
        page = max(_number("page") or 1, 1)
        listing = library.games.listing((page - 1) * PAGE_ROWS, PAGE_ROWS)
        last = max(-(-listing.count // PAGE_ROWS), 1)
        if page > last:
            return redirect(url_for(".index", page=last))
        return render_template(
            "games/list.html",
            listing=listing,
            totals=[player for player in listing.totals if player.name],
            open_totals=OPEN_TOTALS,
            house_rules=words.house_rules(),
            table_rules=table().published.settings.rules,
            page=page,
            last=last,
            reports=library.bundles.listing() if is_owner() else (),
            limits={"video": library.uploads.limit_bytes, "game": import_export.MOST_IMPORT_BYTES},
        )

    @pages.get("/api/games")
    def finished_games() -> Response:
        return jsonify(
            [_as_json(game) for game in library.games.listing(_number("offset") or 0, _number("limit")).games]
        )

    @pages.get("/api/players")
    @for_guests
    def players() -> Json:
        """The names that were used before, and this evening's score."""
        listing = library.games.listing(0, _MOST_GAMES_AN_EVENING)
        score = evening_score(listing.games, datetime.now(UTC))
        return {
            "names": [player.name for player in listing.totals if player.name],
            "score": [{"name": words.totals_name(one), "wins": one.wins} for one in score],
        }

    @pages.post("/api/games/<game_id>/rename")
    def rename(game_id: str) -> Json:
        sent, seats = request_body.read(_Renaming), library.games.open(game_id).summary.seats
        names = {seat: tidy_name(name) for seat, name in (sent.names or {}).items() if seat in seats}
        library.games.rename(game_id, sent.title and labels.tidy(sent.title), names)
        return {}

    @pages.post("/api/games/<game_id>/delete")
    def delete(game_id: str) -> Json:
        library.games.delete(game_id)
        return {}


def _add_review(pages: Blueprint, library: GameServices) -> None:
    games = library.games

    @pages.get("/games/<game_id>")
    @pages.get("/games/<game_id>/<int:step>")
    @for_guests
    def review(game_id: str, step: int | None = None) -> str | Redirect:
        stored, address = games.open(game_id), url_for(".review", game_id=game_id)
        if step is not None and step > len(stored.game.events):
            return redirect(address)
        with_photo = stored.photos if is_owner() else ()
        photos = {event + 1: url_for(".photo", game_id=game_id, step=event + 1) for event in with_photo}
        gaps = [error_text.of_gap(gap) for gap in write_game(stored.game).gaps]
        shown = review_of(stored, photos, library.analysis_if_ready(game_id), address)
        shown |= {"has_footage": stored.has_footage, "has_engine": bool(library.analyses and library.screen)}
        return render_template("games/review.html", gaps=gaps, **shown)

    @pages.get("/games/<game_id>/<int:step>.jpg")
    def photo(game_id: str, step: int) -> Response:
        return Response(games.photo(game_id, step - 1), mimetype="image/jpeg")


def _number(name: str) -> int | None:
    text = request.args.get(name)
    if text is not None and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refused(RequestRefusal.BAD_REQUEST, name)
    return None if text is None else int(text)


def _as_json(game: GameSummary) -> Json:
    return {
        "id": game.id,
        "title": game.title,
        "started": game.started and game.started.isoformat(),
        "seats": list(game.seats),
        "names": dict(game.names),
        "winner": game.winner,
        "turns": game.turns,
        "seconds": labels.seconds(game),
        "fouls": game.fouls,
    }
