from pathlib import Path

from stats import total

def test_total():
    text = Path(__file__).with_name("numbers.orig").read_text()
    assert total(map(int, text.split())) == 9
