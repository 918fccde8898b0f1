from buggy_code import clamp


def probe_row():
    return [clamp(x, 2, 4) for x in range(7)]
