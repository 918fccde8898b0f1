"""Figures from stored runs, against values worked out by hand."""

import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from patchbench.cli import main
from patchbench.evaluation.folder import open_folder
from patchbench.evaluation.records import Episode, Fault, Plan, Reply, Settings, TaskFacts, Turn

OUTCOMES = {
    "S": {"solved": True, "score": 1.0, "steps": 1, "end": "solved", "visible_only": False},
    "v": {"score": 0.45, "steps": 5, "end": "out_of_steps", "visible_only": True},
    "-": {"steps": 2, "end": "gave_up", "visible_only": False},
    "E": {"error": Fault("endpoint", "HTTP 500")},
}


def store(folder, rows, name="m", version="1", **fields):
    """Each row is a task, and each letter of it an attempt; a space is one not yet played."""
    tasks = tuple(
        TaskFacts(f"t{n}", version, f"p{n}", "hard" if n else "easy", name)
        for n in range(len(rows))
    )
    with open_folder(folder, Plan(Settings(model=name, attempts=len(rows[0])), tasks)) as run:
        for task, row in zip(tasks, rows, strict=True):
            for attempt, letter in enumerate(row):
                if letter != " ":
                    run.append(Episode(task.id, attempt, **OUTCOMES[letter], **fields))
    return str(folder)


def printed_json(capsys, *command):
    assert main([*command, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_report_equals_the_hand_calculation(tmp_path, capsys):
    run = store(tmp_path, ["SSSS", "Sv--", "----", "SvE "], prompt_tokens=10)
    figures = printed_json(capsys, "report", run)
    assert [figures[key] for key in ("episodes", "errors", "missing", "solved")] == [14, 1, 1, 6]
    assert figures["solve_rate"] == (1 + 1 / 4 + 0 + 1 / 2) / 4
    assert figures["mean_score"] == pytest.approx((1 + 1.45 / 4 + 0 + 1.45 / 2) / 4)
    assert figures["pass_at_k"] == pytest.approx({"1": 7 / 16, "2": 5 / 8, "3": 7 / 12, "4": 2 / 3})
    assert figures["visible_only_rate"] == (1 / 4 + 1 / 2) / 4
    assert figures["mean_steps"] == (1 + 2.5 + 2 + 3) / 4
    assert (figures["prompt_tokens"], figures["mean_completion_tokens"]) == (150, None)
    assert (figures["always_solved"], figures["never_solved"]) == (1, 1)
    assert [group["solve_rate"] for group in figures["by_difficulty"].values()] == [1, 1 / 4]
    main(["report", run])
    text = capsys.readouterr().out
    assert "43.8%" in text and "HTTP 500" in text and "Not played yet: 1 episode" in text


def test_a_run_of_nothing_but_errors_has_no_rate(tmp_path, capsys):
    figures = printed_json(capsys, "report", store(tmp_path, ["E", "E"]))
    assert (figures["errors"], figures["solve_rate"], figures["solve_rate_ci"]) == (2, None, None)


def test_a_run_saved_again_by_an_editor_reads_the_same(tmp_path, capsys):
    expected = printed_json(capsys, "report", store(tmp_path, ["S", "v"]))
    for path in (tmp_path / "run.json", tmp_path / "episodes.jsonl"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    assert printed_json(capsys, "report", str(tmp_path)) == expected


@pytest.mark.parametrize(
    ("line", "why"),
    [("{oops", "line 1 of"), ('{"format": 1}', "damaged"), ('{"format": 99}', "format 99")],
)
def test_a_damaged_or_newer_record_is_named(tmp_path, capsys, line, why):
    store(tmp_path, ["S"])
    log = tmp_path / "episodes.jsonl"
    log.write_text(line + "\n" + log.read_text())
    assert main(["report", str(tmp_path)]) == 2
    assert why in capsys.readouterr().err


def test_the_page_holds_the_diffs_and_keeps_a_models_text_as_text(tmp_path, capsys):
    markup = '</pre><script src="x">\x1b[2J\ud800'
    diff = f"-old\n+new {markup}\n"
    turns = (
        Turn(Reply(markup), {"diff": diff}, 1, False, "graded", 1, 1, markup, markup, diff),
        Turn(None, {"read": markup}, 1, True, None, 0, 1, markup, markup),
    )
    assert main(["report", store(tmp_path, ["S"], name=markup, turns=turns, prompt=markup)]) == 0
    assert "\x1b" not in capsys.readouterr().out
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed((tmp_path / "report.html").read_text())
    assert not {"script", "src", "href"} & set(tags)
    assert "-old" in texts and '+new </pre><script src="x">\x1b[2J?' in texts


def test_pairing_finds_a_gap_that_the_separate_intervals_hide(tmp_path, capsys):
    a = store(tmp_path / "a", "S" * 20 + "-" * 30, "small")
    b = store(tmp_path / "b", "S" * 29 + "-" * 21 + "S", "large")
    figures = printed_json(capsys, "compare", a, b)
    assert figures["a"]["solve_rate_ci"][1] > figures["b"]["solve_rate_ci"][0]
    assert (figures["difference"], figures["better"], figures["left_out"]) == (9 / 50, "b", 1)
    main(["compare", b, a])
    assert "A (large) solves more" in capsys.readouterr().out


@pytest.mark.parametrize(("a", "b"), [("SSSSSSS--", "SSSSSSSSS"), ("---", "SSS"), ("S-", "S-")])
def test_runs_that_cannot_be_told_apart_are_said_to_be(tmp_path, capsys, a, b):
    assert main(["compare", store(tmp_path / "a", a), store(tmp_path / "b", b)]) == 0
    assert "cannot be told apart" in capsys.readouterr().out


def test_tasks_that_changed_between_runs_are_not_paired(tmp_path, capsys):
    assert (
        main(["compare", store(tmp_path / "a", "S"), store(tmp_path / "b", "S", version="2")]) == 2
    )
    assert "share no finished task" in capsys.readouterr().err


def test_reading_runs_back_does_not_import_openenv(tmp_path):
    script = (
        "import sys; from patchbench.cli import main; run = sys.argv[1];"
        "sys.exit(main(['report', run]) or main(['compare', run, run]) or 'openenv' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, store(tmp_path, "S-")], check=True)


def test_a_run_stored_in_format_1_still_opens(tmp_path, capsys):
    stored, page = Path(__file__).parents[1] / "data" / "run_format_1", tmp_path / "page.html"
    assert main(["report", str(stored), "--json", "--html", str(page)]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["episodes"], figures["solve_rate"], figures["mean_steps"]) == (2, 0.5, 1.5)
    assert "current.count" in page.read_text()
