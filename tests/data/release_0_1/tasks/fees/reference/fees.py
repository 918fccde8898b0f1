def rebate(cents, percent):
    off = cents * percent // 100
    return cents - off


def postage(grams):
    if grams <= 500:
        return 300
    return 300 + (grams - 500) * 2
