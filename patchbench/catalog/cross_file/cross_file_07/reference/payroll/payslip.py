"""A timesheet as the employee sees it."""


def _duration(minutes):
    return f"{minutes // 60}:{minutes % 60:02}"


def payslip(timesheet, hourly_cents):
    """Return the lines of a payslip: each day worked, the overtime and the pay."""
    days = sorted(timesheet.minutes_by_day().items())
    lines = [f"{day.isoformat()} {_duration(minutes)}" for day, minutes in days]
    lines.append(f"Overtime {_duration(timesheet.overtime_minutes())}")
    whole, cents = divmod(timesheet.pay(hourly_cents), 100)
    lines.append(f"Pay {whole}.{cents:02}")
    return lines
