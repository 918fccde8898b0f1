from jobqueue.broker import Broker
from jobqueue.leases import LeaseLost, Leases


def attempt(call, *args):
    try:
        call(*args)
    except LeaseLost:
        return "LeaseLost"
    return "accepted"


def claimed(broker, now):
    claim = broker.claim(now)
    return None if claim is None else claim[0]


def broker_with(max_attempts, *jobs):
    broker = Broker(timeout=30, max_attempts=max_attempts)
    for job in jobs:
        broker.submit(job)
    return broker


def probe_leases_run_out_in_order():
    leases = Leases(5)
    for now, job in enumerate("xyz"):
        leases.grant(job, now)
    return [leases.reap(now) for now in (4, 6, 6, 7)]


def probe_renewal_counts_from_now():
    leases = Leases(60)
    leases.renew(leases.grant("mail", 100), 110)
    return [leases.reap(now) for now in (160, 169, 170)]


def probe_renewals_do_not_pile_up():
    leases = Leases(4)
    token = leases.grant("sync", 0)
    return [attempt(leases.renew, token, now) for now in (0, 0, 3, 6, 10)]


def probe_lease_is_released_once():
    leases = Leases(4)
    token = leases.grant("sync", 0)
    return [leases.release(token, 3), attempt(leases.release, token, 3), leases.reap(99)]


def probe_failed_job_goes_to_the_back():
    broker = broker_with(3, "p", "q")
    broker.fail(broker.claim(0)[1], 1)
    return [claimed(broker, 2) for _ in range(3)]


def probe_single_attempt():
    broker = broker_with(1, "p", "q", "r")
    return [[claimed(broker, now) for now in (0, 1, 40, 41)], broker.dead]


def probe_failures_and_timeouts_share_the_attempts():
    broker = broker_with(3, "p")
    broker.fail(broker.claim(0)[1], 1)
    return [[claimed(broker, now) for now in (2, 32, 62, 92)], broker.dead, broker.done]


def probe_old_token_after_the_job_moves_on():
    broker = broker_with(2, "p")
    _, old = broker.claim(0)
    _, new = broker.claim(30)
    return [attempt(broker.fail, old, 31), attempt(broker.finish, new, 31), broker.done]


def probe_last_attempt_dies_after_a_heartbeat():
    broker = broker_with(1, "p")
    broker.heartbeat(broker.claim(0)[1], 5)
    return [(claimed(broker, now), list(broker.dead)) for now in (34, 35)]
