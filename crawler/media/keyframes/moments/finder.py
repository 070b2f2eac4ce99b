"""Lists the moments of a stretch: each state that it rests in, and each thing that passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from crawler.media.keyframes.moments.passers import find_passers
from crawler.media.keyframes.moments.rests import (
    LEAST_CHANGE,
    LEAST_THING,
    Rest,
    is_part_of,
    is_sudden,
    largest_swap,
    largest_thing,
)
from crawler.media.keyframes.moments.stage import Stage, planes_of
from crawler.media.keyframes.selection.candidate import CandidateFrame

# What is left over for the next stretch, so that it starts by seeing the picture at rest.
CARRIED_S = 3.0
# Two pages of one application differ in at least this share of the picture.
NEW_PAGE = 0.15


@dataclass
class Moment:
    frames: Sequence[CandidateFrame]
    """Any of them shows it."""
    weight: float
    """The share of the picture that is new."""
    is_slide: bool = False
    """Whether it is a slide or a screen, and not a filmed scene."""
    is_passing: bool = False


@dataclass
class _State:
    rest: Rest
    weight: float
    is_slide: bool


def find_moments(stage: Stage, rests: list[Rest], *, goes_on: bool) -> tuple[list[Moment], int]:
    """Return the moments in order, and the number of candidates that they account for.

    If the shot `goes_on`, its last slide is left for later, since it may still be building.
    """
    states, passers = _states(stage, rests), list(find_passers(stage, rests))
    done = len(stage.candidates)
    if goes_on and rests:
        first, last = rests[-1]
        carried = int(stage.time_s.searchsorted(stage.time_s[last] - CARRIED_S, "right")) - 1
        resume = max(carried, first if stage.is_drawn else first + 1)
        if 0 < len(stage) // 3 <= resume < len(stage):
            done = stage.places[resume]
            passers = [(rest, area) for rest, area in passers if rest.last < resume]
            latest = states[-1].rest
            states[-1].rest = Rest(latest.first, min(latest.last, resume - 1))
            if stage.is_drawn:
                states.pop()
    moments = [Moment(stage.between(*s.rest), s.weight, s.is_slide) for s in states]
    moments += [Moment(stage.between(*rest), area, is_passing=True) for rest, area in passers]
    return sorted(moments, key=lambda moment: moment.frames[0].index), done


def _states(stage: Stage, rests: list[Rest]) -> list[_State]:
    """The rests that show something new, each in its finished form."""
    pictures = stage.pictures
    states = [_State(rest, 1.0, stage.is_drawn) for rest in rests[:1]]
    for before, rest in pairwise(rests):
        latest, picture = states[-1], pictures[rest.first]
        if stage.is_drawn or is_sudden(stage, before, rest):
            held = pictures[latest.rest.last]
            change = stage.share_changed(held, picture)
            if change < LEAST_CHANGE:
                latest.rest = _longer(stage, latest.rest, rest)
            elif is_part_of(stage, held, picture):
                states[-1] = _State(rest, max(change, latest.weight), True)
            else:
                latest.is_slide = True
                states.append(_State(rest, change, True))
        elif (
            area := largest_thing(stage.changed(pictures[before.last], picture))[0]
        ) > LEAST_THING:
            states.append(_State(rest, area, False))
        elif not latest.is_slide:
            latest.rest = _longer(stage, latest.rest, rest)
    return states


def _longer(stage: Stage, one: Rest, other: Rest) -> Rest:
    return max(other, one, key=lambda rest: stage.time_s[rest.last] - stage.time_s[rest.first])


def is_shown(stage: Stage, moment: Moment, pick: CandidateFrame, by: CandidateFrame) -> bool:
    """Whether the still `by` leaves no need for `pick`, which shows `moment`."""
    if moment.is_passing:
        return False
    picture, other = planes_of([pick, by])
    if moment.is_slide:
        return stage.share_changed(picture, other) < LEAST_CHANGE or (
            stage.is_drawn and is_part_of(stage, picture, other)
        )
    # Restless parts count here: one visitor may stand where another stood.
    return largest_swap(picture, other) < LEAST_THING


def is_another_page(stage: Stage, pick: CandidateFrame, shown: Sequence[CandidateFrame]) -> bool:
    """Whether a screen that never rests, as while it scrolls, shows something new."""
    picture, *others = planes_of([pick, *shown])
    return all(stage.share_changed(picture, other) > NEW_PAGE for other in others)
