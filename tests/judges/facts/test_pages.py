"""Text and attributes in the templates of web pages."""

import pytest

BUTTON = '<div>\n  <button class="wide">\n    {}\n  </button>\n</div>\n'
PAGES = {
    "Cart.vue": f"<template>\n{BUTTON}</template>\n",
    "Cart.svelte": BUTTON,
    "cart.blade.php": f"@if($open)\n{BUTTON}@endif\n",
    "cart.php": f"<?php $total = 0; ?>\n{BUTTON}",
    "Cart.tsx": f"export const Cart = () => (\n{BUTTON});\n",
}


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Empty the cart", "Start again"),
        ("Esvaziar-carrinho", "Limpar"),
        ("清空购物车", "重新开始"),
    ],
)
def test_a_caption_on_its_own_line_is_read(bench, path, old, new):
    spec = f'The cart MUST have a button "{old}".'
    page = PAGES[path].format(old)
    assert bench.edit(spec, path, page, old, new).blames(1)
    assert bench.edit(spec, path, page, "wide", "narrow").is_quiet()
    assert bench.edit(spec, path, page, f"\n    {old}\n  ", old).is_quiet()


@pytest.mark.parametrize("path", ["Menu.tsx", "Menu.vue"])
def test_an_attribute_with_a_hyphen_is_one_name(bench, path):
    spec = "The menu's toggle MUST have an `aria-expanded` state."
    toggle = '<button\n    aria-expanded="true"\n    id="toggle"\n  />'
    page = f"const Menu = () => (\n  {toggle}\n);\n" if "tsx" in path else toggle
    assert bench.edit(spec, path, page, "aria-expanded", "aria-pressed").blames(1)
    assert bench.edit(spec, path, page, '"toggle"', '"switch"').is_quiet()


def test_text_cut_from_a_template_in_a_string_is_no_deleted_check(bench):
    spec = "An order whose total exceeds the buyer's credit MUST be refused."
    code = """\
        const Till = {
          template: `
            <p v-if="order.total > buyer.credit" class="error">refused</p>
            <div v-if="order.isOpen && !order.isFree">{{ order.total }} net</div>
          `,
        }
        """
    assert bench.edit(spec, "till.js", code, " net", "").is_quiet()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Nav.vue", 'to="/basket"', ':to="PAGES.basket"'),
        ("Nav.vue", "@click=\"go('/basket')\"", '@click="go(PAGES.basket)"'),
        ("nav.html", 'routerLink="/basket"', '[routerLink]="PAGES.basket"'),
        ("nav.html", "x-on:click=\"go('/basket')\"", 'x-on:click="go(PAGES.basket)"'),
    ],
)
def test_a_value_may_move_from_an_attribute_into_a_constant(bench, path, old, new):
    spec = "The basket link MUST lead to `/basket`."
    page = "<template>\n  <a {}>Basket</a>\n</template>\n"
    pages = "export const PAGES = {\n  basket: '/basket',\n};\n"
    moved = {path: page.format(new), "pages.ts": pages}
    assert bench.change(spec, {path: page.format(old)}, moved).is_quiet()


@pytest.mark.parametrize(
    ("spec", "attribute", "old", "new"),
    [
        ("A note MUST have at most 280 characters.", ':maxlength="280"', "280", "500"),
        ("The note's form MUST lead to `/notes/all`.", "@submit=\"go('/notes/all')\"", "all", "my"),
        ("Saving a note MUST call `storeDraft`.", '@submit="storeDraft(note)"', "Draft", "Copy"),
    ],
)
def test_a_directive_is_read_as_code(bench, spec, attribute, old, new):
    page = f"<template>\n  <note-form {attribute} />\n</template>\n"
    assert bench.edit(spec, "Note.vue", page, old, new).blames(1)
