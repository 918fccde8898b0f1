from buggy_code import decode, encode


def probe_encode_containers():
    return encode({"z": [], "a": {}, "list": [[1.25], {"k": "é/ü"}]})


def probe_encode_backslashes():
    return [encode("\\\\host\\share"), encode({"dir\\": '\\"'})]


def probe_encode_control_characters():
    return encode("\x00\x01\t\x0b\r\x10\x1f ")


def probe_decode_backslashes():
    return decode(r'["a\\b", "end\\", "\\n", "\\\n", "\\u0041"]')


def probe_decode_unicode_escapes():
    return decode(r'["\u0041", "caf\u00e9", "\u20AC5"]')


def probe_decode_short_escapes():
    return decode(r'"\/\b\f\r\t\""')


def probe_decode_numbers_and_literals():
    return decode("[0,\n\t-17, 3.5e2, 1E-2, true, false, null]")


def probe_awkward_strings_round_trip():
    return decode(encode({"tmp\\": ["\\table", "\\u0031", '"\\"', "\x1a\\"]}))


def probe_key_that_is_not_a_string():
    return encode({7: "seven"})


def probe_unterminated_string():
    try:
        return decode('["open')
    except ValueError:
        return "ValueError"
