"""The chat protocol, against a server on loopback."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from unrender.flows import api

TOO_LONG = {"status": 400, "error": {"message": "Too much.", "code": "context_length_exceeded"}}


@pytest.fixture
def school(chat, people, topic):
    def ask(*script):
        chat.script += script
        return api.extract(people / "ada.html", topic, chat.url, reader_model="m")["school"]

    return ask


def test_a_request_has_the_key_a_schema_and_the_page_as_data(school, chat, monkeypatch):
    monkeypatch.setenv("UNRENDER_READER_KEY", "sk-test\n")
    assert school() == "Elm College"
    (request,) = chat.requests
    assert (request["path"], request["model"]) == ("/v1/chat/completions", "m")
    assert request["headers"]["Authorization"] == "Bearer sk-test"
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["school"]
    assert ["Ada" in message["content"] for message in request["messages"]] == [False, True]


def test_it_waits_as_long_as_it_is_told_or_else_longer_each_time(school, chat):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    told = [{"status": 429, "headers": {"Retry-After": when}} for when in ("7", date)]
    assert school({"status": 503}, {"status": 500}, *told) == "Elm College"
    assert chat.waits == [0.5, 1, 7, pytest.approx(70, abs=30)]


@pytest.mark.parametrize(
    "script",
    [
        [{"content": '{"school": ["Elm'}],
        [{"content": None}],
        [{"content": '{"answer": "unknown"}'}],
        [{"content": '<think>{no}</think>```json\n{"school": "Elm College"}\n```'}],
        [{"content": '{"school": []}', "finish": "length"}],
    ],
)
def test_a_reply_that_is_cut_or_invalid_is_asked_for_again(school, script):
    assert school(*script) == "Elm College"


def test_a_page_that_the_context_cannot_hold_is_asked_in_halves(school, chat):
    assert school(TOO_LONG) == "Elm College"
    whole, first, second = (request["page"] for request in chat.requests)
    assert first and second and first + second == whole


def test_a_parameter_that_is_refused_is_left_out(school, chat):
    refusal = {"status": 400, "error": {"message": "'json_schema' is not supported"}}
    assert school(refusal) == "Elm College"
    assert ["response_format" in request for request in chat.requests] == [True, False]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"content": "I cannot say."}, "not the JSON that was asked for"),
        ({"finish": "length"}, "cut short"),
        (TOO_LONG, "its context is too small (HTTP 400 Too much.)"),
        ({"status": 429, "error": {"message": "Slow down"}}, "HTTP 429 Slow down"),
        ({"hang": True}, "ReadTimeout"),
    ],
)
def test_a_lasting_failure_is_an_error_and_no_empty_value(school, reply, message, monkeypatch):
    monkeypatch.setenv("UNRENDER_READER_TIMEOUT", "0.1" if "hang" in reply else "60")
    with pytest.raises(api.PageError, match=re.escape(message)):
        school(*[reply] * 9)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"status": 401, "error": {"message": "Bad key sk-test"}}, "Bad key [key]; check UNRENDER"),
        (
            {"status": 429, "error": {"message": "Pay", "code": "insufficient_quota"}},
            "HTTP 429 Pay",
        ),
        ({"status": 429, "headers": {"Retry-After": "3600"}}, "asks to wait 3600 s"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "HTTP 307"),
    ],
)
def test_what_no_other_page_would_mend_stops_at_once(
    chat, people, topic, reply, message, monkeypatch
):
    monkeypatch.setenv("UNRENDER_READER_KEY", "sk-test")
    chat.script.append(reply)
    with pytest.raises(api.UnrenderError, match=re.escape(message)):
        api.table(people, topic, chat.url, reader_model="m")
    assert len(chat.requests) == 1


def test_a_wrong_reader_is_refused_before_any_request(chat, people, topic):
    for reader, model, message in [
        (chat.url, None, "give --reader-model"),
        (chat.url.replace("//", "//me:secret@"), "m", "put its key in UNRENDER_READER_KEY"),
        (f"{chat.url}?key=secret", "m", "put its key in UNRENDER_READER_KEY"),
        (chat.url.removeprefix("http://"), "m", "a URL from http"),
        ("json:no_such_function", None, "cannot be imported"),
        (7, None, "not int"),
    ]:
        with pytest.raises(api.UsageError, match=message) as refusal:
            api.table(people, topic, reader, reader_model=model)
        assert "secret" not in str(refusal.value)
    assert not chat.requests
