"""How often one address may try something. Each web process counts for itself."""

from dataclasses import dataclass

from django.core.cache import cache
from django.http import HttpRequest

from modeling.errors import InputError


class TooOften(InputError):
    pass


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    minutes: int

    def spend(self, request: HttpRequest, subject: int) -> None:
        key = f"crowd:{self.name}:{subject}:{request.META.get('REMOTE_ADDR')}"
        cache.add(key, 0, 60 * self.minutes)
        try:
            count = cache.incr(key)
        except ValueError:  # The count ran out between the two calls.
            return
        if count > self.times:
            wait = "a minute" if self.minutes == 1 else f"{self.minutes} minutes"
            raise TooOften(f"There have been too many tries. Wait {wait}, then try again.")


# These two are for each link, and wide: behind a proxy, all of its workers share one address.
OPENING = Limit("opening", times=600, minutes=1)
CONSENTING = Limit("consenting", times=120, minutes=1)
GUESSING = Limit("guessing", times=10, minutes=10)  # for each worker
