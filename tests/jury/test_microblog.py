import gzip
import os
from contextlib import suppress

import networkx as nx
import numpy as np
import orjson
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from podium import PodiumError, select_jury
from podium.jury.accounts import read_accounts
from podium.jury.ranking import assumed_rates, hits, pagerank
from podium.jury.retweets import read_retweets, read_tweets
from podium.jury.sources import Reader

EDGES = {("bo", "ann"): 2, ("cy", "ann"): 1, ("cy", "bo"): 1}
ROWS = [{"retweeter": retweeter, "author": author, "count": count} for (retweeter, author), count in EDGES.items()]


def edges_of(graph):
    ids, edges = graph.ids.to_list(), {}
    for retweeter, author, count in zip(graph.retweeters, graph.authors, graph.counts, strict=True):
        edges[ids[retweeter], ids[author]] = edges.get((ids[retweeter], ids[author]), 0) + count
    return edges


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("ann bo 2\nann cy 1\nbo cy 1\n", "author-first"),
        ("# who retweeted whom\r\nbo  ann 2\r\n\r\n@cy ann\r\ncy bo\r\ncy cy\r\n", "retweeter-first"),
        ('"ann","bo"\n"ann","bo"\nann,cy\nbo,cy\n', "author-first"),
        ("source\ttarget\tweight\nbo\tann\t2\ncy\tann\t1\ncy\tbo\t1\n", "retweeter-first"),
        ("Retweeter;Author;Count\nbo;ann;2\ncy;ann;1\ncy;bo;1\n", "author-first"),
        ("retweeter author count\nbo ann 2\ncy ann 1\ncy bo 1\n", "author-first"),
        (orjson.dumps(ROWS).decode(), "author-first"),
    ],
)
def test_forms_of_an_edge_list(tmp_path, text, direction):
    (tmp_path / "edges.gz").write_bytes(gzip.compress(text.encode()))
    assert edges_of(read_retweets(tmp_path / "edges.gz", direction, Reader())) == EDGES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\nc\n", "row 2.*stands alone"),
        ("a b 1 2012\n", "fourth value"),
        ("a b often\n", "'often' is not a number"),
        ("a b -1\n", "not a count"),
        ("a a\n", "nobody retweets anyone else"),
        ("# nothing\n", "no retweets"),
    ],
)
def test_faulty_edge_lists(tmp_path, text, message):
    (tmp_path / "edges").write_text(text)
    with pytest.raises(PodiumError, match=message):
        select_jury(retweets=tmp_path / "edges")


def test_an_edge_list_from_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w") as pipe:
        pipe.write("retweeter,author,count\nbo,ann,2\ncy,ann,1\ncy,bo,1\n")
        pipe.close()
        assert edges_of(read_retweets(f"/dev/fd/{reading}", "author-first", Reader())) == EDGES


def test_chains_in_tweets(tmp_path):
    tweets = [
        {"user": {"screen_name": "cy"}, "text": "So true RT @bo: rt @Ann: Istanbul is not the capital"},
        {"delete": {"id": 7}},
        {"user": {"screen_name": "bo"}, "text": "RT @ann Ankara is"},
        {"user": {"screen_name": "di"}, "text": "modern ART @ann, says @bo"},
        {"user": {"screen_name": "cy"}, "text": "RT @ann: kebab"},
    ]
    (tmp_path / "tweets.jsonl").write_bytes(b"\n".join(map(orjson.dumps, tweets)))
    for source in (tweets, tmp_path / "tweets.jsonl"):
        graph = read_tweets(source, Reader())
        assert graph.ids.to_list() == ["Ann", "bo", "cy", "di"]
        assert edges_of(graph) == {("bo", "Ann"): 2, ("cy", "Ann"): 1, ("cy", "bo"): 1}


def assert_agrees_with_networkx(graph):
    peer = nx.DiGraph()
    peer.add_nodes_from(graph.ids)
    peer.add_weighted_edges_from((*ends, count) for ends, count in edges_of(graph).items())
    for ours, theirs in [(pagerank, nx.pagerank(peer, tol=1e-16, max_iter=1000)), (hits, nx.hits(peer, tol=1e-12)[1])]:
        assert np.abs(ours(graph) - [theirs[account] for account in graph.ids]).max() < 1e-9


def test_rankings_agree_with_networkx():
    ends = np.random.default_rng(0).integers(1, [150, 60, 5], (400, 3)).tolist()
    rows = [dict(zip(["retweeter", "author", "count"], edge, strict=True)) for edge in ends]
    assert_agrees_with_networkx(read_retweets(rows, "author-first", Reader()))


def test_rankings_of_real_retweets_agree_with_networkx(data):
    graph = read_retweets(data / "retweets" / "retweet-digraph.edges.gz", "author-first", Reader())
    assert (len(graph.ids), len(graph.counts)) == (18_470, 48_365)
    assert_agrees_with_networkx(graph)


def test_scores_are_mapped_in_order_onto_the_stated_range():
    assert assumed_rates(np.array([0.1, 0.5, 0.1, 0.2, 0.1]), 0.1, 0.5).tolist() == [0.5, 0.1, 0.5, 0.2, 0.5]


@pytest.mark.parametrize(
    "dates",
    [
        ["2007-03-01", "2009-12-31T10:00:00Z", "2011-01-15"],
        ["Thu Mar 01 20:19:24 +0000 2007", "Thu Dec 31 10:00:00 +0000 2009", "Sat Jan 15 00:00:01 +0000 2011"],
        ["01/03/2007", "31/12/2009", "15/01/2011"],
        [2007, 2009, 2011],
    ],
)
def test_older_and_busier_accounts_cost_more(dates):
    names, posts = ["@ANN", "bo", "cy"], ["9.000", "20", "1,300"]
    accounts = [
        dict(zip(["id", "joined", "tweets"], row, strict=True)) for row in zip(names, dates, posts, strict=True)
    ]
    assert read_accounts(accounts, Reader())["cost"].to_list() == [1, 0.5, 0.5]
    assert select_jury(retweets=ROWS, accounts=accounts).ids == ["ann"]
    jury = select_jury(retweets=ROWS, accounts=accounts, budget=0.9, ranking="hits", best_rate="5%", worst_rate=0.45)
    assert (jury.ids, jury.error_rate, jury.basis) == (["bo"], 0.25, "assumed")


def test_accounts_are_matched_by_handle_and_the_rest_are_counted():
    accounts = [{"id": 7, "screen_name": "Bo", "created_at": "2010-01-01", "statuses_count": 3}]
    jury = select_jury(retweets=ROWS, accounts=accounts)
    assert jury.ids == ["bo"]
    assert jury.warnings == ["2 of 3 candidates do not appear in the accounts, and were left out."]


@pytest.mark.parametrize(("created", "message"), [("01/02/2010", "day or the month first"), ("spring", "not a date")])
def test_unclear_dates(created, message):
    with pytest.raises(PodiumError, match=message):
        read_accounts([{"id": "a", "created_at": created, "posts": 1}], Reader())


PIECES = ["a", "b", "1", "-1", "0.2", "RT @a", "source", "target", "author", "user", "count", *' ,;\t\n\n"#@{[é\0']
PIECE_TEXT = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
CELL = st.none() | st.booleans() | st.floats() | st.integers(-1, 3) | PIECE_TEXT | st.lists(st.just("a"), max_size=1)


@settings(max_examples=200)
@given(text=PIECE_TEXT)
@example(text="@@a b")
def test_no_edge_list_crashes_the_reader(tmp_path, text):
    (tmp_path / "edges").write_text(text, encoding="utf-8")
    with suppress(PodiumError):
        assert select_jury(retweets=tmp_path / "edges").ids


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("tweets", ["user", "text"]),
        ("retweets", ["retweeter", "author", "count"]),
        ("accounts", ["id", "created_at", "posts"]),
        ("candidates", ["id", "error_rate", "cost"]),
        ("answers", ["task", "worker", "label"]),
    ],
)
@settings(max_examples=60)
@given(draws=st.data())
def test_no_rows_crash_a_reader(name, fields, draws):
    rows = draws.draw(st.lists(st.fixed_dictionaries(dict.fromkeys(fields, CELL)), max_size=3))
    with suppress(PodiumError):
        assert select_jury(**{name: rows}, **({"retweets": ROWS} if name == "accounts" else {}), curves=True).to_dict()
