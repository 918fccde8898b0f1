"""Who holds which role, and when."""


class _Grant:
    def __init__(self, user, role, start, end):
        self.user = user
        self.role = role
        self.start = start
        self.end = end

    def ended(self, now):
        """Return whether the grant's end has been reached."""
        return self.end is not None and now >= self.end

    def active(self, now):
        """Return whether the grant has started and not ended."""
        return self.start <= now and not self.ended(now)


class Grants:
    """Timed assignments of roles to users."""

    def __init__(self, roles):
        self.roles = roles
        self._grants = []

    def grant(self, user, role, start=0, end=None):
        """Give a user an existing role from start until just before end, or forever."""
        self.roles.require(role)
        if end is not None and end <= start:
            raise ValueError("a grant must end after it starts")
        self._grants.append(_Grant(user, role, start, end))

    def revoke(self, user, role):
        """Drop every grant of an existing role to the user and return how many there were."""
        self.roles.require(role)
        return self._discard(lambda grant: grant.user == user and grant.role == role)

    def purge(self, now):
        """Drop the grants that have ended and return how many there were."""
        return self._discard(lambda grant: grant.ended(now))

    def distances(self, user, now):
        """Return {role: fewest links from a granted role} for every role the user holds."""
        nearest = {}
        for grant in self._grants:
            if grant.user != user or not grant.active(now) or grant.role not in self.roles:
                continue
            for role, distance in self.roles.lineage(grant.role).items():
                nearest[role] = min(distance, nearest.get(role, distance))
        return nearest

    def roles_of(self, user, now):
        """Return the sorted roles that the user holds at a moment, inherited ones included."""
        return sorted(self.distances(user, now))

    def holders(self, role, now):
        """Return the sorted users who hold an existing role at a moment, in any way."""
        self.roles.require(role)
        users = {grant.user for grant in self._grants}
        return sorted(user for user in users if role in self.distances(user, now))

    def _discard(self, unwanted):
        before = len(self._grants)
        self._grants = [grant for grant in self._grants if not unwanted(grant)]
        return before - len(self._grants)
