"""Pay for shift work."""

from payroll.payslip import payslip
from payroll.shifts import Shift
from payroll.timesheet import Timesheet
from payroll.weeks import totals_by_week, week_of

__all__ = ["Shift", "Timesheet", "payslip", "totals_by_week", "week_of"]
