"""`ovo analyse`: referee a recording."""

import sys
from argparse import Namespace

from ovo.errors import Failure
from ovo.grid_errors import no_board
from ovo.pipeline import Pipeline
from ovo.progress import progress_bar
from ovo.report import print_game
from ovo.source_errors import explain
from referee.game import Game
from vision.sources import SourceError, VideoFile


def run(arguments: Namespace) -> int:
    pipeline = Pipeline(arguments.board or 6, arguments.rules or frozenset())
    games: dict[int, Game | None] = {}
    found = False
    try:
        with VideoFile(arguments.video) as video, progress_bar(arguments.video.name, video.duration) as progress:
            for frame in video:
                standing = pipeline.feed(frame)
                if standing.game:
                    games[standing.number] = standing.game
                found = found or pipeline.grid is not None
                progress(frame.time)
    except SourceError as error:
        raise Failure(explain(error)) from error
    standing = pipeline.finish()
    if standing.game:
        games[standing.number] = standing.game
    played = [game for game in games.values() if game and game.events]
    if not found:
        raise no_board(str(arguments.video), pipeline.problem, "--board")
    if not played:
        raise Failure(f"No game was played in {arguments.video}; start filming before the first move.")
    for game in played:
        print_game(game, arguments.json)
    if video.cut_off:
        print(f"{arguments.video} is cut off, so this is the play up to the cut.", file=sys.stderr)
    return 0
