"""From a jury's votes to its decision."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from podium.config.jury import VerdictRequest, Voting
from podium.errors import InputError, suggest
from podium.jury.candidates import listed_jurors
from podium.jury.history import LABEL
from podium.jury.shapes import Tally, Verdict
from podium.jury.sources import (
    PERSON,
    Reader,
    meanings,
    plain_labels,
    refuse_blanks,
    refuse_repeats,
    refuse_third_label,
)
from podium.jury.weighted import vote_weights
from podium.tables.cells import quoted
from podium.tables.fields import pick_fields
from podium.tables.read import TableSource

# Sums of weights this close are level.
LEVEL = 1e-9


def read_votes(source: TableSource, reader: Reader) -> dict[str, str | None]:
    table = pick_fields(reader.table(source, "The list of votes"), {"id": PERSON, "vote": ["label", *LABEL]})
    refuse_blanks(table, "id")
    refuse_repeats(table, table.cells["id"], "id")
    return dict(table.cells.iter_rows())


def give_verdict(
    jurors: Sequence[Mapping[str, Any]],
    votes: Mapping[str, object],
    *,
    voting: Voting = "majority",
    calibration: float = 1,
) -> Verdict:
    """The decision of `jurors` (rows of id and error_rate), given each one's answer by id. A tie is never broken."""
    request = VerdictRequest.parse({"jurors": jurors, "votes": votes, "voting": voting, "calibration": calibration})
    jury = listed_jurors(Reader().table(request.jurors, "The list of jurors"), rated=True, priced=False)
    labels, spellings = _labels(jury["id"].to_list(), request.votes)
    evidence = vote_weights(jury["error_rate"].to_numpy())
    says = evidence if voting == "weighted" else np.ones(len(evidence))
    sides = [(labels == label).fill_null(False).to_numpy() for label in spellings]
    tally: list[Tally] = [
        {"answer": answer, "votes": int(side.sum()), "weight": float(says[side].sum())}
        for answer, side in zip(spellings.values(), sides, strict=True)
    ]
    signs = sum((sign * side for sign, side in zip((1, -1), sides, strict=False)), np.zeros(len(says)))
    lead, absent = float(signs @ says), signs == 0
    missing = jury["id"].filter(pl.Series(absent)).to_list()
    tie = bool(tally) and abs(lead) <= LEVEL
    settled = not missing or abs(lead) > float(np.abs(says[absent]).sum()) + LEVEL

    decision = confidence = None
    if not tally:
        sentences = ["Nobody has voted."]
    elif tie:
        sentences = ["The votes tie, so there is no decision."]
    else:
        # Jurors who are mostly wrong can decide for an answer that none of them gave.
        decision = (
            tally[0 if lead > 0 else -1]["answer"] if lead > 0 or len(tally) == 2 else f"not {tally[0]['answer']}"
        )
        log_odds = request.calibration * float(signs @ evidence) * math.copysign(1, lead)
        confidence = math.exp(-np.logaddexp(0, -log_odds))
        sentences = [f"The decision is {quoted(decision)}."]
        if log_odds < -LEVEL:
            sentences.append("Going by the jurors' error rates, the other answer is the likelier one.")
    if missing and tally:
        effect = "cannot change the decision" if settled else "can still change the outcome"
        sentences.append(
            f"{len(missing):,} of {len(says):,} votes {'is' if len(missing) == 1 else 'are'} missing, and {effect}."
        )
    return {
        "decision": decision,
        "confidence": confidence,
        "tie": tie,
        "settled": settled,
        "tally": sorted(tally, key=lambda side: -side["weight"]),
        "missing": missing,
        "explanation": " ".join(sentences),
    }


def _labels(ids: list[str], votes: dict[str, str | bool | None]) -> tuple[pl.Series, dict[str, str]]:
    """Each juror's answer in plain form, null if there is none, and how each answer was first written."""
    if stranger := min(map(quoted, votes.keys() - set(ids)), default=None):
        raise InputError(f"{stranger} has a vote but is not on the jury.{suggest(stranger[1:-1], ids[:1000])}")
    given = ["" if (vote := votes.get(juror)) is None else str(vote).strip() for juror in ids]
    labels = plain_labels(pl.Series([vote or None for vote in given], dtype=pl.String))
    refuse_third_label("the votes", labels)
    labels = meanings(labels)
    return labels, {label: given[labels.index_of(label) or 0] for label in labels.drop_nulls().unique().sort()}
