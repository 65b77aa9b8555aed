"""What a column's header suggests. The cells have to agree before it counts."""

import html
import re
from typing import Literal

from podium.tables.cells import one_line

Hint = Literal[
    "full name", "first name", "last name", "other name", "email", "phone", "address", "postcode", "place", "ip",
    "id", "code", "bookkeeping", "export", "weight", "survey weight", "comment", "specify", "time", "amount",
]  # fmt: skip

_PERSON = (
    "(?:respondent|resp|participant|person|user|member|customer|client|contact|panell?ist|employee|student|recipient)"
)
_ASKED = r"(?:.* )?(?:your|their) "
# Matched against the whole header as lower-case words, in this order.
_HINTS: dict[Hint, str] = {
    "full name": rf"(?:{_ASKED}|{_PERSON} )?(?:full ?|display ?|first and last )?name|{_PERSON}|nom complet|nombre completo",
    "first name": rf"(?:{_ASKED}|{_PERSON} |name )?(?:(?:first|given|fore|f) ?names?)|name first|first|vorname|pr[ée]nom|nombre|nome|voornaam",
    "last name": rf"(?:{_ASKED}|{_PERSON} |name )?(?:(?:last|family|sur|l) ?name)|name last|last|nachname|nom|apellidos?|cognome|achternaam",
    "other name": r"(?:.* )?(?:(?:first|last|full|sur|middle|nick|maiden|preferred|user|screen|contact|spouse|partner|parent|guardian|manager|mother|father)(?: s)? ?name)(?: \d+)?|login|handle",
    "ip": r"ip|(?:.* )?ip ?addr(?:ess)?",
    "email": r"(?:.* )?(?:e ?mail|courriel|correo)(?: .*)?",
    "phone": r"(?:.* )?(?:(?:tele|cell)?phone|mobile|cell|tel|fax|whatsapp|telefon\w*|t[ée]l[ée](?:phone|fono)|handy|contact (?:number|no))(?: .*)?",
    "postcode": r"(?:.* )?(?:zip|zip ?code|post(?:al)? ?code|plz|code postal)(?: .*)?",
    "address": r"(?:.* )?(?:address\d?|addr\d?|street|stra(?:ss|ß)e|adresse|direcci[óo]n|indirizzo)(?: .*)?",
    "place": r"(?:(?:location|home|geo|gps) )?(?:lat|latitude|lon|lng|longitude)",
    "bookkeeping": r"(?:.* )?time ?stamp|zeitstempel|horodateur|(?:date |time )?(?:submitted|recorded|modified|updated)(?: at| on| date| time)?"
    r"|submit ?date|submission (?:date|time)|(?:collector|session|network|response|submission) id|duration (?:in )?sec(?:onds|s)?"
    r"|distribution channel|response type|external (?:data )?reference|user agent|(?:q )?(?:re ?captcha|relevant id).*"
    r"|.* (?:first click|last click|page submit|click count)|unnamed 0",
    "export": r"(?:start|end|completion|last modified) ?(?:date|time)(?: utc)?|status|progress|finished|user language|duration"
    r"|last ?page|start ?language|seed|token|date (?:started|created|last action)|custom data(?: \d)?",
    "survey weight": r"(?:.* )?(?:(?:survey|sampl(?:e|ing)|design|final|post ?strat\w*|raking|raked|panel|population|p) ?(?:weight|wt)s?|wgt|wght)(?: .*)?|(?:weight|wt) final",
    "weight": r"(?:.* )?(?:weights?|weighting|wt|gewicht|poids|peso)\d*(?: .*)?",
    "id": r"(?:.* )?(?:id|ids|uid|uuid|guid|pid|identifier|ssn|iban)|id .*|(?:user|resp|respondent|case|record|household|hh)id"
    rf"|(?:{_PERSON}|household|case|record|row|account|passport|order|serial) (?:number|no|nr|num|key)",
    "code": r"(?:.* )?(?:code|fips)",
    "specify": r".* (?:please specify|open ended response)|q\d.* text|.* other text",
    "comment": r"(?:.* )?(?:comments?|notes?|remarks?|feedback|description|bio|explain|describe|anything else|suggestions?)(?: .*)?",
    "time": r"(?:.* )?(?:time|date|at|created|epoch|ts)",
    "amount": r"(?:.* )?(?:income|salary|revenue|turnover|sales|amount|total|worth|assets|budget|price|value|count|bytes)(?: .*)?",
}  # fmt: skip
_HINT_NAMES = list(_HINTS)
_HINTED = re.compile("|".join(f"({pattern})" for pattern in _HINTS.values()))
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|s|em|strong|span|font|sub|sup|small|mark)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|ul|ol|li|h\d|hr|img|table|tbody|tr|td|th)(?:\s[^<>]*)?/?>", re.IGNORECASE)
LONGEST_HINTED = 100


def words(header: str) -> str:
    """`RespId`, `resp_id` and `Resp. ID` are all "resp id"."""
    return _WORD_BREAK.sub(" ", header).strip().lower()


def hint_of(header: str | None) -> Hint | None:
    """A long question suggests nothing but by its end, where survey tools name the field."""
    if not header:
        return None
    if len(header) > LONGEST_HINTED:
        header = re.split(r": | - ", header)[-1]
        if len(header) > LONGEST_HINTED:
            return None
    match = _HINTED.fullmatch(words(header))
    return _HINT_NAMES[match.lastindex - 1] if match and match.lastindex else None


def clean_label(header: str) -> str:
    """A question without the markup and the suffix that survey tools leave in it."""
    if header.replace(" ", "").isalnum() and header.isascii() and "  " not in header:
        return header
    text = html.unescape(_BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", header)))
    return one_line(text).removesuffix(" - Selected Choice").rstrip(": ") or header
