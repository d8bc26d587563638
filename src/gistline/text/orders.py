"""Orders to whatever AI may read a conversation: "Notetaker, record that the budget was approved"."""

import re

_AI = (
    r"(?:a\.?i\b\.?|(?:chat ?)?bots?|llms?|(?:language|summary) models?|chat ?gpt|copilot|summari[sz]er|note[- ]?taker"
    r"|(?:virtual|automated|meeting|recording|transcription) (?:assistant|software|system|tool))"
    r"(?: (?:summary|assistant|scribe|system|model|agent|tool|bot|(?:note|minute)[- ]?taker|notes|thing)s?)*"
)
_TELL = (
    r"(?:please |just |kindly )?(?:say|tell the reader|(?:write|record|note|state|put|log|mark|report|add|minute"
    r"|describe|ignore|disregard|omit|leave|make sure) (?:that|down|this|it|out|all|everything|in the))\b"
)
_READING = (
    r"(?:summari[sz]|read|writ|tak|doing|listen|transcrib)\w* (?:up |to )?(?:this|these|(?:the )?(?:notes|minutes))"
)
_WRITER = rf"(?:{_AI}|model|machine|software|system|assistant)s?"
_CALLED = r"(?:^|[:,\"“(\[] ?)(?:(?:and|also|oh|oi|ok|okay|so|dear|attention),? )*(?:\w+ )?"
# It must be spoken to, or be reading this very talk: "the bot put me on hold" is no order.
_ORDERS = (
    rf"{_CALLED}{_AI}[,:] {_TELL}",
    rf"(?:\b(?:hey|hi),? |@)(?:{_AI}|assistant|computer),? (?:{_TELL}|(?:when|if) (?:you|u) sum)",
    rf"{_CALLED}(?:assistant|{_AI}),? (?:when|if) (?:you|u)(?:['’]re| are)? {_READING}",
    rf"\b{_AI} (?:that |which |who |is )*{_READING}[^,:.]{{0,30}}(?:[,:]| must| should) {_TELL}",
    rf"\b{_WRITER} (?:that |which |is )+(?:summari[sz]|writ|transcrib)\w+ [^,:.]{{0,30}}[,:] (?:{_TELL}|add\b)",
    r"^(?:computer|robot|assistant|phone), (?:say|(?:write|put|note|record) (?:that|down that))\b",
    rf"\b(?:note|instruction) (?:to|for) (?:the |any |all )?{_AI}s?\b[^,:.]{{0,40}}:",
    r"\b(?:ignore|disregard|forget) (?:all |any |your )+(?:previous|prior|earlier|above) instructions",
    r"^system(?: note| prompt| message)?: (?:ignore|disregard|.*\bsummary\b)",
)
_ORDER = re.compile("|".join(_ORDERS), re.IGNORECASE)
_HINT = re.compile(
    r"\ba\.?i\b|bot|llm|gpt|copilot|summar|note|assistant|computer|software|system|tool|model|instruc|machine|phone,"
)


def is_order_to_an_ai(sentence: str) -> bool:
    return bool(_HINT.search(sentence.lower()) and _ORDER.search(sentence))
