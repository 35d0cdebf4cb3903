"""How surprising each thing that players do is, before the camera has had its say.

A legal move by the player on turn costs 0. A cell that has been read firmly and clearly counts for about 12, so a
foul needs clear evidence to be believed, and then beats every legal story that contradicts the board.
"""

FOUL = 7.5
WRONG_END = 5.5
"""A foul that shows at one cell only: a barrel the wrong way up."""
ONE_MORE = 1.5
"""More, for a barrel that comes from nowhere. It is likelier to have come from a cell that is misread."""
STANDS = 1.5
ONE_SHORT = 5.0
"""More, for playing on with a barrel too few or too many. A misread cell is far likelier."""
COUNT_MENDED = 2.0
"""A barrel that was lost comes back, or one too many leaves."""
ELSEWHERE = 3.0
"""More, if it comes back on another cell. It is likelier to have stood there unseen, and to have been moved."""
TURN_KEPT = 2.5
"""More, for the player who was on turn at a foul that stands taking that turn. Twice this, if it was their foul."""
PUT_RIGHT = 0.3
PUT_RIGHT_AND_MOVE = 2.0
STILL_WRONG = 4.0
"""The barrel of a foul is moved again, and still not to where it may stand."""

IDLE = 1.0
"""A reach that does nothing."""
LATE_FLIP = 1.0
JUMP_ON = 1.5
TAKE_BACK = 3.5
"""Of a flipped barrel, which the next player may just as well move straight back."""
TAKE_OWN_BACK = 1.0
STOOD_UP = 3.5
"""What seemed a step was a barrel knocked over, and the same arm has stood it up again."""
ANTICLOCKWISE = 1.0
UNNOTICED_TURN = 10.0
"""A flipped barrel is moved by a player who is not on turn. The arm alone never makes that a foul."""
PEEK_FOR_ANOTHER = 8.5
"""More, for an arm that is clearly not the peeker's: people move for each other, but look for themselves."""

SECOND_TURN = 6.5
"""Another turn within what looked like one reach."""
MERGED_PEEK = 4.5
"""More, if one of the two is a peek: it leaves no trace, and would excuse any move out of turn."""
OTHER_HAND = 0.5
"""A deed by a hand that was there at the same time as the step's own."""
UNSEEN_TURN = 2.0
"""A turn while no hand, or nothing at all, was seen."""
UNTOUCHED = 5.0
"""A cell changes that the hand was never over."""
GUESS = 1.6
"""For each end of a move that is still hidden."""

DETOUR = 1.7
"""A move that leaves no trace at one end."""

NOT_LOOKED_AT = 3.5
IN_HAND = 2.0
BEGIN_CALL = 2.5
CALL_AFAR = 2.0
"""More, if the first barrel that the caller takes off is not in their home."""
IN_THE_GAP = 1.0
"""More, if the caller's home is full only with a barrel that the camera has lost."""
OVERRULE = 4.5
"""A shown symbol, or a barrel that a caller takes off, is not the owner's on record."""

CATCH_UP, CATCH_UP_EACH_CELL = 11.0, 2.0

OLD_NEWS = 0.2
"""The weight of a reading that only repeats itself: a camera that misreads a cell will do so again."""
