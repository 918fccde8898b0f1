from buggy_code import double


def probe_kinds():
    return {(1, None): [double(0.5), double(2**70)], 'set': {b'a', True}}


def probe_error():
    return double(None)
