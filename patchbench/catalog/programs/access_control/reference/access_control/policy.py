"""Rules, and the decisions that follow from them."""

from .patterns import matches, specificity


class AccessDenied(Exception):
    """The request is not allowed; rule is the id of the deciding rule, or None."""

    def __init__(self, rule):
        super().__init__("access denied")
        self.rule = rule


class _Rule:
    def __init__(self, allows, role, actions, pattern, when):
        if not actions:
            raise ValueError("a rule needs an action")
        self.allows = allows
        self.role = role
        self.actions = set(actions)
        self.pattern = pattern
        self.names, self.stars = specificity(pattern)
        self.when = dict(when or {})

    def applies(self, user, action, resource, context):
        """Return whether the action, the resource and every condition fit this rule."""
        if action not in self.actions and "*" not in self.actions:
            return False
        if not matches(self.pattern, resource, user):
            return False
        return all(self._holds(key, wanted, context) for key, wanted in self.when.items())

    def _holds(self, key, wanted, context):
        if key not in context:
            return not self.allows
        if isinstance(wanted, list):
            return context[key] in wanted
        return context[key] == wanted


class Policy:
    """Allow and deny rules attached to roles. Whatever no rule allows is denied."""

    def __init__(self, grants):
        self._grants = grants
        self._rules = {}
        self._last_id = 0

    def allow(self, role, actions, pattern, when=None):
        """Add a rule that permits the actions and return its id."""
        return self._add(_Rule(True, role, actions, pattern, when))

    def deny(self, role, actions, pattern, when=None):
        """Add a rule that forbids the actions and return its id."""
        return self._add(_Rule(False, role, actions, pattern, when))

    def drop(self, rule_id):
        """Delete a rule; KeyError if there is none with that id."""
        del self._rules[rule_id]

    def explain(self, user, action, resource, now=0, context=None):
        """Return (allowed, id of the deciding rule), or (False, None) if no rule applies.

        The most specific pattern wins, then the nearest role, then deny, then the lowest id.
        """
        distances = self._grants.distances(user, now)
        candidates = [
            (-rule.names, -rule.stars, distances[rule.role], rule.allows, rule_id)
            for rule_id, rule in self._rules.items()
            if rule.role in distances and rule.applies(user, action, resource, context or {})
        ]
        if not candidates:
            return False, None
        *_, allowed, rule_id = min(candidates)
        return allowed, rule_id

    def check(self, user, action, resource, now=0, context=None):
        """Return whether the request is allowed."""
        return self.explain(user, action, resource, now, context)[0]

    def require(self, user, action, resource, now=0, context=None):
        """Raise AccessDenied, carrying the deciding rule's id, unless the request is allowed."""
        allowed, rule_id = self.explain(user, action, resource, now, context)
        if not allowed:
            raise AccessDenied(rule_id)

    def visible(self, user, action, resources, now=0, context=None):
        """Return the resources on which the action is allowed, in the order given."""
        return [each for each in resources if self.check(user, action, each, now, context)]

    def _add(self, rule):
        self._grants.roles.require(rule.role)
        self._last_id += 1
        self._rules[self._last_id] = rule
        return self._last_id
