"""The exceptions that the library raises."""


class WarehouseError(Exception):
    """Base class of every error in the library."""


class InvalidInput(WarehouseError):
    """An argument is malformed or out of range."""


class NotFound(WarehouseError):
    """A code or document number is unknown."""


class Duplicate(WarehouseError):
    """A code or serial number is already in use."""


class WrongState(WarehouseError):
    """The call is not allowed at this point in a document's life."""


class NoRoom(WarehouseError):
    """Goods do not fit, or do not belong, in a bin or box."""


class NoService(WarehouseError):
    """No carrier service can deliver the parcels."""


class OutOfStock(WarehouseError):
    """There is too little free stock; ``missing`` says by how many units."""

    def __init__(self, sku, wanted, found):
        super().__init__(f"{sku}: wanted {wanted}, found {found}")
        self.sku = sku
        self.missing = wanted - found
