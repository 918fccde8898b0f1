from buggy_code import parse_row


def probe_plain_row():
    return parse_row("id,name,email,age")


def probe_padded_fields():
    return parse_row("  red,\tdark green  , blue")


def probe_several_empty_fields():
    return parse_row(",x,,,y,")


def probe_quoted_fields_without_commas():
    return parse_row('"left",middle,"far right"')


def probe_quoted_comma_in_first_field():
    return parse_row('"Doe,Jane",31,Oslo')


def probe_quoted_comma_in_last_field():
    return parse_row('widget,4,"1,250"')


def probe_whole_row_is_one_quoted_field():
    return parse_row('"1,000,000"')


def probe_quoted_commas_among_padded_and_empty_fields():
    return parse_row(' 7 ,"n,s",,"e,w", end')
