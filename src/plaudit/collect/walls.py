"""Telling a login wall or a captcha from a page that merely has a login box or a guarded form."""

from plaudit.collect.addresses import has_step
from plaudit.collect.clues import clue
from plaudit.collect.links import IN_MENUS
from plaudit.collect.markup import text_of, texts_at
from plaudit.collect.page import Page
from plaudit.io.meaning.vocabulary import fold

_WIDGETS = {
    "captcha": ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, [id*=captcha],"
    " form[action*=aptcha], iframe[src*=captcha], img[src*=captcha], input[name*=captcha]",
    "login": "input[type=password]",
}
_UNSEEN = (
    "ancestor-or-self::*[self::script or self::style or self::dialog or self::template or @hidden"
    " or @aria-hidden='true' or contains(translate(@style, ' ', ''), 'display:none')]"
)
_FEW_LINKS = 3
_LITTLE_TEXT = 1_000


def wall_at(url: str) -> str | None:
    """`login` or `captcha`, where a redirect to this address leads to one."""
    return next((wall for wall in _WIDGETS if has_step(url.split("?")[0], f"{wall}_steps")), None)


def wall_on(page: Page) -> str | None:
    """`login` or `captcha`, where two of three signs agree: the widget, the heading, bareness."""
    if page.has_reviews:
        return None
    headings = fold(" ".join(texts_at(page.html, ("title, h1",))))
    is_bare = (
        not page.schema.products()
        and len(page.html.xpath(f"//a[@href][not({IN_MENUS})]")) <= _FEW_LINKS
        and len(text_of(page.html.root)) < _LITTLE_TEXT
    )
    for wall, widget in _WIDGETS.items():
        has_widget = any(
            not match.xpath(f"{IN_MENUS} | {_UNSEEN}") for match in page.html.css(widget)
        )
        if has_widget + bool(clue(f"{wall}_headings").search(headings)) + is_bare >= 2:
            return wall
    return None
