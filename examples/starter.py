"""A wumpus-world agent."""

from wumpus import Action

HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]  # east, north, west, south
EXIT = (1, 1)


class Explorer:
    """Keeps track of where it is and what it has perceived, and finds its way about."""

    def __init__(self, briefing):
        self.prior = briefing.rules.pit_prior
        self.width, self.height = briefing.size or (999, 999)  # if hidden, bumps will tell
        self.square, self.heading = EXIT, 0
        self.percepts = {}  # the latest on each visited square
        self.plan = []
        self.last_action = None

    def decide(self, percept):
        """The next actions, as a list. It is asked again when they have all been taken."""
        if percept.glitter:
            return [Action.GRAB, *self.route({EXIT}), Action.CLIMB]
        # Your work goes here: choose squares of self.frontier(), and return self.route(squares).
        return [*self.route({EXIT}), Action.CLIMB]

    def pit_beliefs(self):
        """{(x, y): P(pit)} for each square of the frontier."""
        # And here: this answer takes no account of the breezes.
        return dict.fromkeys(self.frontier(), self.prior)

    def neighbours(self, square):
        """The squares of the cave that share a side with this one."""
        beside = [ahead(square, heading) for heading in range(4)]
        return [(x, y) for x, y in beside if 1 <= x <= self.width and 1 <= y <= self.height]

    def frontier(self):
        """The unvisited squares beside a visited one."""
        beside = {each for square in self.percepts for each in self.neighbours(square)}
        return beside - set(self.percepts)

    def route(self, goals):
        """The fewest actions that lead to one of the goals, by way of visited squares only."""
        queue, seen = [(self.square, self.heading, [])], set()
        for square, heading, actions in queue:  # breadth-first search
            if square in goals:
                return actions
            if square in self.percepts and (square, heading) not in seen:
                seen.add((square, heading))
                queue.append((ahead(square, heading), heading, [*actions, Action.FORWARD]))
                queue.append((square, (heading + 1) % 4, [*actions, Action.TURN_LEFT]))
                queue.append((square, (heading - 1) % 4, [*actions, Action.TURN_RIGHT]))
        raise ValueError(f"there is no route to {goals}")

    def act(self, percept):
        """Work out what the last action did, and take the next one."""
        if percept.bump and self.heading == 0:
            self.width = self.square[0]
        elif percept.bump and self.heading == 1:
            self.height = self.square[1]
        elif self.last_action is Action.FORWARD and not percept.bump:
            self.square = ahead(self.square, self.heading)
        elif self.last_action is Action.TURN_LEFT:
            self.heading = (self.heading + 1) % 4
        elif self.last_action is Action.TURN_RIGHT:
            self.heading = (self.heading - 1) % 4
        self.percepts[self.square] = percept
        if not self.plan:
            self.plan = list(self.decide(percept))
        self.last_action = self.plan.pop(0)
        return self.last_action


def ahead(square, heading):
    (x, y), (dx, dy) = square, HEADINGS[heading]
    return x + dx, y + dy
