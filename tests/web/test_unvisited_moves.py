def test_the_page_lists_a_move_with_no_visit_and_gives_it_no_score(server):
    question = {"game": "connect-four", "moves": [*"agagag"], "player": {"source": "mcts"}}
    best, *rest = server.post("scores", **question)["moves"]
    assert (best["move"], best["text"], len(rest)) == ("a", "#1", 6)
    assert {it["text"] for it in rest if not it["visits"]} == {"?"}
