"""The JSON of Zendesk and Intercom, where internal notes stand between the public replies."""

from collections.abc import Iterator

from gistline.dialogue import Dialogue
from gistline.readers.fields import Fields, Record, as_text, dig, has, is_true, keyword, objects
from gistline.readers.markup import unescape, without_html
from gistline.readers.messages import build_dialogue
from gistline.readers.source import Source

_ZENDESK = Fields(
    "body",
    "author.name|author_id",
    "created_at",
    role="author.role",
    private=lambda comment: not is_true(comment.get("public", True)),
)
_INTERCOM = Fields(
    "body",
    "author.name|author.type",
    "created_at",
    role="author.type",
    keep=lambda part: not is_true(part.get("redacted")),
    private=lambda part: "note" in keyword(part.get("part_type")),  # also `note_and_reopen`
    render=lambda body: without_html(as_text(body)),
)


def is_zendesk(source: Source) -> bool:
    first = dig(source.json, "comments.0|tickets.0.comments.0|ticket.comments.0")
    return has(first, "", "author_id") or has(source.json, "audits.0", "events")


def read_zendesk(source: Source) -> Iterator[Dialogue]:
    users = objects(source.json, "users")
    known = {as_text(user.get("id")): user for user in users}
    for ticket in objects(source.json, "tickets") or objects([dig(source.json, "ticket") or source.json]):
        # A full export has no list of users, but spells out the people on each ticket.
        parties = [dig(ticket, party) for party in ("requester", "submitter", "assignee")]
        people = {as_text(dig(party, "id")): party for party in parties if party}
        comments = objects(ticket, "comments") or _audited_comments(ticket)
        if not comments and not has(source.json, "", "tickets"):
            comments = objects(source.json, "comments")
        records = []
        for comment in comments:
            author = as_text(comment.get("author_id"))
            body = (
                comment.get("body")
                or unescape(as_text(comment.get("plain_body")))
                or without_html(as_text(comment.get("html_body")))
            )
            records.append({"author": known.get(author) or people.get(author), **comment, "body": body})
        id = as_text(dig(ticket, "id|audits.0.ticket_id")) or source.id
        yield build_dialogue(_ZENDESK.messages(records, source.options.date_order), id)


def _audited_comments(ticket: object) -> list[Record]:
    return [
        {"created_at": audit.get("created_at"), **event}
        for audit in objects(ticket, "audits")
        for event in objects(audit, "events")
        if keyword(event.get("type")).endswith("comment")
    ]


def is_intercom(source: Source) -> bool:
    return has(source.json, "", "conversation_parts") or has(source.json, "source|conversation_message", "body")


def read_intercom(source: Source) -> Iterator[Dialogue]:
    document = source.json
    opening = dig(document, "source|conversation_message")  # the second in API version 1
    parts = objects(document, "conversation_parts.conversation_parts")
    if isinstance(opening, dict):
        parts = [{"created_at": dig(document, "created_at"), **opening}, *parts]
    messages = _INTERCOM.messages(parts, source.options.date_order)
    yield build_dialogue(messages, as_text(dig(document, "id")) or source.id)
