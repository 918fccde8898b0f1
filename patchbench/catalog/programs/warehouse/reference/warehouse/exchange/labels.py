"""Labels for parcels, bins and lots, and receiving by scanning them."""

from .. import checks, money
from ..errors import InvalidInput, NotFound, WrongState
from .checkdigits import add_check, company_prefix, sscc
from .elements import decode_elements, encode_elements


def _pieces(word, width):
    return [word[start : start + width] for start in range(0, len(word), width)]


def _wrap(text, width):
    lines = []
    for word in text.split():
        for piece in _pieces(word, width):
            if lines and len(lines[-1]) + 1 + len(piece) <= width:
                lines[-1] += " " + piece
            else:
                lines.append(piece)
    return lines


def render_label(lines, width=24):
    """Draw lines of text in a frame."""
    checks.whole(width, "width", 4)
    rule = "+" + "-" * width + "+"
    rows = [rule]
    for text in lines:
        if text is None:
            rows.append(rule)
        else:
            rows.extend(f"|{part.ljust(width)}|" for part in _wrap(text, width) or [""])
    return "\n".join([*rows, rule])


class Labels:
    """Numbers parcels and prints labels."""

    def __init__(self, house):
        self._house = house
        self._prefix = None
        self._codes = {}

    def set_prefix(self, prefix):
        """Set the company's prefix for parcel codes."""
        self._prefix = company_prefix(prefix)

    def codes(self, shipment):
        """List the codes of a shipment's parcels."""
        record = self._house.shipping.get(shipment)
        if self._prefix is None:
            raise WrongState("there is no company prefix")
        if record not in self._codes:
            used = sum(len(codes) for codes in self._codes.values())
            serials = range(used + 1, used + max(len(record.cartons), 1) + 1)
            self._codes[record] = [sscc(self._prefix, serial) for serial in serials]
        return list(self._codes[record])

    def find(self, code):
        """Say which parcel a code is on."""
        for shipment, codes in self._codes.items():
            if code in codes:
                return shipment.number, codes.index(code) + 1
        raise NotFound(f"unknown parcel: {code}")

    def parcel(self, code, *, width=24):
        """Print a parcel's label."""
        number, index = self.find(code)
        shipment = self._house.shipping.get(number)
        customer = self._house.customers.owner(shipment.order)
        name = shipment.order.number if customer is None else customer.name
        lines = [f"{name} {shipment.order.postcode.upper()}", None]
        if shipment.quote is None:
            lines.append("COLLECT")
        else:
            carton = shipment.cartons[index - 1]
            kilos = money.divide_up(carton["weight"], 1000)
            lines.append(f"{shipment.quote['service']} {index}/{len(shipment.cartons)} {kilos} kg")
            if carton["hazardous"]:
                lines.append("HAZARDOUS")
        return render_label([*lines, encode_elements({"sscc": code})], width)

    def bin(self, code, *, width=24):
        """Print a bin's label."""
        bin_ = self._house.layout.bin(code)
        place = f"{bin_.site.code} {bin_.aisle:02d}/{bin_.bay:02d}"
        return render_label([place, f"*{add_check(bin_.code.replace('_', '-'), 'mod43')}*"], width)

    def lot(self, barcode, lot):
        """Write the barcode text for a pack of one lot."""
        (sku,) = self._house.items.scan([barcode])
        batch = self._house.lots.get(sku, lot)
        fields = {"gtin": barcode.replace(" ", "").replace("-", ""), "lot": batch.code}
        if batch.expires is not None:
            fields["expires"] = batch.expires
        return encode_elements(fields)

    def receive(self, purchase, text, bin=None):
        """Book in the goods that a barcode describes."""
        fields = decode_elements(text)
        if "gtin" not in fields:
            raise InvalidInput("the barcode names no item")
        ((sku, pack),) = self._house.items.scan([fields["gtin"]]).items()
        return self._house.purchasing.receive(
            purchase,
            sku,
            pack * fields.get("count", 1),
            bin,
            lot=fields.get("lot"),
            expires=fields.get("expires"),
            serials=fields.get("serial"),
        )
