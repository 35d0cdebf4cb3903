"""Every number that turns what the camera measured into a ruling.

A cost is minus the natural logarithm of a probability. `python -m tools.fitting` rewrites the values above the last
section from simulated games; docs/recognition.md says how each is estimated.
"""

# ---- Fitted on rendered sets: from the networks' outputs to costs

OCCUPIED_SCALES = (1.57, 1.15)
"""Multiply the cell network's log odds of a barrel: without, and with, a picture of that cell empty."""
SYMBOL_WEIGHTS = (-4.39, 0.43, 8.8, -0.64, 4.38, 14.91, -3.19)
"""Of the logistic model of symbol against plain end, over `vision.barrels.set_profile.SetProfile.features`."""
BESIDE_A_HAND = 0.89
"""Multiplies the log odds of a cell that was read with a hand beside it."""
SEAT_SHARPNESS = 65.25
"""The cost of a seat for each unit by which its symbol matches a top less well than the best seat's does."""

# ---- Fitted on rendered games: from what hands were seen to do to costs

TOUCH_WEIGHTS = (1.86, 1.0, 1.22, 0.71)
"""Of the logistic model of a hand having handled a cell, over `referee.tracking.hand_state.touch_features`."""
MOST_TOUCH_COST = 4.42
"""A hand handles a cell, and its fingers are not seen there."""
PEEK_WEIGHTS = (0.7, 1.04, 0.31, 1.22, 0.28, -0.45, -0.19, 2.25, 0.36, 0.06, 0.75)
"""Of the logistic model of a visit being a peek, over `referee.tracking.hand_state.Visit.peek_features`."""
SEAT_SPREAD = 0.46
"""Radians by which arms stray from their seat's side of the board."""
ARM_SPREAD = 0.18
"""Radians by which one player's arms stray from where they usually come from."""

# ---- Counted in simulated games, against a legal move by the player on turn, which costs 0

PEEK = 2.09
MOVE_FOULS = {
    "unreachable": 4.67,
    "jumped_own": 5.14,
    "past_home": 7.04,
    "not_your_barrel": 4.29,
    "out_of_turn": 4.31,
    "early_flip": 6.12,
    "turned_up": 5.7,
}
PEEK_AND_MOVE = 2.81
"""A player who has just peeked moves as well."""
FOUL_STANDS = 0.59
LATE_FLIP = 1.74
TAKE_BACK = 0
JUMP_ON = 1.44
CARRIED_OFF = 3.35
"""The hand leaves with the barrel in it."""
HOLD_LOG_SECONDS = (0.96, 1.37)
"""The mean and the spread of the logarithm of the seconds for which it then stays away."""
FOR_ANOTHER = 3.23
"""A move is made by another player's arm."""
WHICH_MOVE = 3.73
"""The logarithm of the number of legal moves: what one particular move costs if nobody saw it being made."""
TURN_SECONDS = 3.54
"""Of a quick turn."""

# ---- Chosen, because simulated players never do these things or because they are a matter of policy

FOULS = MOVE_FOULS | {"missed_flip": 6.0, "barrel_missing": 7.0, "barrel_added": 8.5, "reversal": 1.5}
MOST_CELL_COST = 16.0
"""Any cell may be grossly misread."""
MOST_SEAT_COST = 5.0
"""Two symbols may be mistaken for each other."""
REPEATED_READING = 0.15
"""The weight of a reading that only repeats an earlier one: a camera that misreads a cell will do so again."""
NEW_MISREADING = 0.5
"""The weight that a reading gains if the same top plainly showed another face before it was handled."""
NO_HAND = 6.5
"""A barrel is picked up or put down, in plain view, and no hand is seen. Half of it, if the cell was hidden."""
HIDDEN_END = 1.6
"""For each cell of a move that has not been seen since."""
OUT_OF_ORDER = 3.0
"""Two cells were handled in another order than the fingers were seen at them."""
SECOND_TURN = 6.5
"""Two turns are taken by what looks like one hand, which does not leave the board between them."""
MOST_PEEK_ODDS = 3.0
"""No look at a barrel that stays over the board is sure enough to accuse its peeker of a second turn."""
VOUCHED_PEEK_ODDS, PEEK_SPREAD = 2.0, 1.2
"""The log odds of a visit just like a peek that the players vouched for, and how far their peeks differ in log odds."""
NOT_LOOKED_AT = 10.0
"""The player on turn carries a flipped barrel off the board and back, and that is no peek."""
PEEK_FOR_ANOTHER = 9.0
"""People move for each other, but look for themselves."""
WRONG_TURN = 9.0
"""A flipped barrel is moved by a player who is not on turn. The arm alone never makes that a foul."""
TURN_AFTER_FOUL = 2.5
"""After a foul that stands, the players go on with another turn than the rules say."""
PEEK_BEFORE_TAKE_BACK = 2.5
"""A player who takes a move back does so because they had peeked, which was not seen."""
ANTICLOCKWISE = 1.0
EXPECTED = 0.3
"""What was due is done: a foul put back, a barrel turned up in a call, the board tidied after a correction."""
UNUSUAL = 2.5
"""A second thing done in one visit, a second barrel in the hand, the beginning of a call, and the like."""
LEFT_FLIPPED = 4.0
"""A player takes back a move that flipped their barrel, and does not turn it up again."""
KNOCKED = 1.5
"""Somebody who is not on turn pushes a barrel onto the next cell, and stands it back."""
OVERRULE = 4.5
"""A shown symbol, or a barrel that a caller takes off, is not the owner's on record."""
CALL_LEFT_UNFINISHED = 6.5
"""A caller shows every barrel of their home but one, and stops."""
ONE_SHORT = 5.0
"""Added to FOUL_STANDS for playing on with a barrel too few or too many."""
CATCH_UP = (11.0, 0.4)
"""Of taking the board as it is: for doing so at all, and for each cell that changes."""

SURE_TO_ACCUSE = 0.96
"""The chance that a foul or a call needs to be announced: a false accusation is 24 times as bad as a missed one."""
SURE_AT_ONCE = 0.985
"""A foul that is less sure must hold for longer. The rivals leave out whatever the search did not find."""
POORLY_EXPLAINED = 13.0
"""If even the best history of some visits costs so much, a turn may have gone unseen in them."""
SURE_TO_TELL = 0.75
"""The chance that a move or a peek needs to be announced."""
SURE_OF_OWNER = 0.95
"""Below this chance, a barrel is given both of its possible owners."""
