"""Carrier services: what they charge and when they deliver."""

from . import checks, money, units
from .calendars import Calendar, add_days, first_shared_day, minutes
from .errors import InvalidInput, NoService


def _postcode(text):
    return text.replace(" ", "").upper()


class Parcel:
    """What a carrier needs to know about one package."""

    def __init__(self, description):
        if not isinstance(description, dict):
            description = {"weight": description}
        self.weight = units.grams(description.get("weight"))
        self.size = checks.optional(units.dimensions, description.get("size"))
        self.hazardous = description.get("hazardous", False)


class Tariff:
    """The prices and transit time for one range of postcodes."""

    def __init__(self, bands, days, extra_kg):
        if not bands:
            raise InvalidInput("a rate needs at least one weight band")
        self.bands = sorted(
            (units.grams(limit), money.cents(price, "price")) for limit, price in bands.items()
        )
        self.days = checks.whole(days, "days")
        self.extra_kg = checks.optional(money.cents, extra_kg)

    def price(self, weight):
        """Return the base price for a weight, or None if it is too heavy."""
        for limit, price in self.bands:
            if weight <= limit:
                return price
        if self.extra_kg is None:
            return None
        limit, price = self.bands[-1]
        return price + money.divide_up(weight - limit, 1000) * self.extra_kg


class Service:
    """One way of sending parcels."""

    def __init__(self, code, calendar):
        self.code = code
        self.calendar = calendar
        self.tariffs = {}

    def tariff_for(self, postcode):
        """Return the tariff with the longest prefix that matches, or None."""
        matches = [prefix for prefix in self.tariffs if postcode.startswith(prefix)]
        if not matches:
            return None
        return self.tariffs[max(matches, key=len)]

    def billable_weight(self, parcel):
        """Return the greater of a parcel's real and volumetric weights."""
        if self.divisor is None or parcel.size is None:
            return parcel.weight
        volumetric = money.divide_up(units.volume_of(parcel.size) * 1000, self.divisor)
        return max(parcel.weight, volumetric)

    def takes(self, parcel):
        """Tell whether the parcel's length and contents are acceptable."""
        if parcel.hazardous and self.hazard_fee is None:
            return False
        if self.max_length is None or parcel.size is None:
            return True
        return parcel.size[0] <= self.max_length

    def price(self, tariff, parcels):
        """Return the price of a consignment, or None if any parcel is refused."""
        base = fees = 0
        for parcel in parcels:
            price = tariff.price(self.billable_weight(parcel))
            if price is None or not self.takes(parcel):
                return None
            base += price
            if parcel.hazardous:
                fees += self.hazard_fee
        return base + money.percent(base, self.fuel) + fees

    def collection(self, site, today, time):
        """Return the first date on which the carrier can collect from a site, or None."""
        if time is not None and self.cutoff is not None and time > self.cutoff:
            today = add_days(today, 1)
        return first_shared_day(site.calendar, self.calendar, today)


class Carriers:
    """Compares carrier services."""

    def __init__(self, house):
        self._house = house
        self._services = checks.Registry("service")

    def add_service(
        self,
        code,
        *,
        calendar=None,
        cutoff=None,
        fuel=0,
        divisor=None,
        max_length=None,
        hazard_fee=None,
    ):
        """Define a service and return its code.

        Args:
            calendar: Its working days; Monday to Friday by default.
            cutoff: The latest time of day for collection on the same day.
            fuel: A percentage added to the base price.
            divisor: The millilitres that count as one kilogram of volumetric weight.
            max_length: The longest side that it accepts.
            hazard_fee: The fee for a hazardous parcel; without one they are refused.
        """
        code = self._services.fresh(code)
        service = Service(code, calendar or Calendar())
        service.cutoff = checks.optional(minutes, cutoff)
        service.fuel = checks.percentage(fuel, "fuel")
        service.divisor = checks.optional(checks.positive, divisor, "divisor")
        service.max_length = checks.optional(units.millimetres, max_length)
        service.hazard_fee = checks.optional(money.cents, hazard_fee)
        self._services.add(code, service)
        return code

    def add_rate(self, service, bands, *, prefix="", days=1, extra_kg=None):
        """Set a service's prices as ``{weight limit: price}``.

        Args:
            prefix: The start of the postcodes that they apply to; all by default.
            days: The carrier's working days from collection to delivery.
            extra_kg: The price of each started kilogram above the top band.
        """
        self._services.get(service).tariffs[_postcode(prefix)] = Tariff(bands, days, extra_kg)

    def _quote(self, service, parcels, postcode, site, time):
        tariff = service.tariff_for(_postcode(postcode))
        if tariff is None:
            return None
        price = service.price(tariff, parcels)
        collected = service.collection(site, self._house.date, time)
        if price is None or collected is None:
            return None
        return {
            "service": service.code,
            "price": price,
            "collected": checks.iso(collected),
            "delivered": checks.iso(service.calendar.shift(collected, tariff.days)),
        }

    def quotes(self, parcels, postcode="", *, site=None, time=None):
        """List what each able service offers, the cheapest first.

        Args:
            parcels: Weights, or dicts with ``weight`` and perhaps ``size`` and ``hazardous``.
            time: The time of day at which the parcels are ready.
        """
        if not parcels:
            raise InvalidInput("there is nothing to send")
        packages = [Parcel(parcel) for parcel in parcels]
        place = self._house.layout.site(site)
        ready = checks.optional(minutes, time)
        offers = [
            self._quote(service, packages, postcode, place, ready) for service in self._services
        ]
        return sorted(filter(None, offers), key=_by_price)

    def choose(
        self, parcels, postcode="", *, service="cheapest", deliver_by=None, site=None, time=None
    ):
        """Return one quote.

        Args:
            service: ``cheapest``, ``fastest`` or the code of a service.
            deliver_by: Consider only services that deliver on or before this date.
        """
        _, deadline = checks.period(None, deliver_by)
        offers = self.quotes(parcels, postcode, site=site, time=time)
        offers = [offer for offer in offers if offer["delivered"] <= checks.iso(deadline)]
        if service == "fastest":
            offers.sort(key=lambda offer: offer["delivered"])
        elif service != "cheapest":
            code = self._services.get(service).code
            offers = [offer for offer in offers if offer["service"] == code]
        if not offers:
            raise NoService("no service can deliver these parcels")
        return offers[0]


def _by_price(offer):
    return offer["price"], offer["delivered"], offer["service"]
