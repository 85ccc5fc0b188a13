"""The reflection on one of the trader's own trades, and their answer to it."""

import streamlit as st

import core
from app import markup, session
from app.charts.waterfall import waterfall
from app.widgets.memory import corrections
from app.widgets.shared import form_keys


def _remember(reflection: core.reflection.Reflection) -> None:
    step, answer = reflection.step, reflection.answer
    name = f"answer {reflection.lesson.id}"
    form = form_keys.current(name)
    label = "Change my answer" if answer else "Just remember it" if step.about else "Note for next time"
    with st.popover(label, size="small", key=f"open {form}"), st.form(form, border=False):
        offered = answer.text if answer else step.text if step.about else ""
        words = st.text_input("What should the next such ticket tell you?", offered, key=f"words {form}", width=420)
        if st.form_submit_button("Remember this", type="primary", key=f"save {form}"):
            with markup.refusals():
                core.teaching.remember_answer(session.workspace(), reflection, words)
                form_keys.retire(name)
                session.done("Remembered. It comes back on the next such ticket.")


def _next_step(reflection: core.reflection.Reflection) -> None:
    workspace, step, lesson = session.workspace(), reflection.step, reflection.lesson
    rule = core.teaching.rule_on_offer(workspace, reflection)
    said = [markup.tag("b", "Next time:" if step.about else "", step.text), step.why]
    if step.rule and not rule:
        said.append(markup.quiet(f"You have a rule: {step.rule}"))
    if answer := reflection.answer:
        said.append(markup.tag("div", "You told yourself:", markup.tag("i", f"“{answer.text}”")))
    markup.notice(*said, kind="warning" if step.about else "info")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if rule and st.button("Make it a rule", size="small", type="primary", key=f"rule {lesson.id}"):
            with markup.refusals():
                session.done(f"Rule {core.teaching.make_it_a_rule(workspace, reflection).id} now binds: {rule}")
        _remember(reflection)
        corrections.wrong_or_restore(lesson, "full")
    if rule:
        markup.show(markup.quiet(f"The rule would be: {rule}"))


@st.fragment(run_every=3)
def _from_groq(reflection: core.reflection.Reflection) -> None:
    """Redrawn on a timer, since it is written after the trade has closed."""
    if written := core.reflection.written_for(session.workspace(), reflection):
        markup.show(markup.tag("b", "Groq adds:"), markup.cited(written))


def show(reflection: core.reflection.Reflection) -> None:
    markup.show(markup.tag("b", reflection.headline))
    waterfall(reflection.facts.parts, 170)
    earlier = [markup.link(str(number), "trades", id=number) for number in reflection.earlier]
    markup.show(
        markup.quiet(reflection.caveat) if reflection.caveat else "",
        *(markup.tag("p", paragraph, style="exact") for paragraph in reflection.paragraphs),
        markup.quiet("Earlier trades:", markup.join(*earlier, between=", ")) if earlier else "",
    )
    _next_step(reflection)
    if session.workspace().groq:
        _from_groq(reflection)
    story = core.reflection.story_of(session.workspace(), reflection.lesson)
    inside = markup.exact(f"{story}\n{reflection.parts_in_words}")
    markup.show(markup.tag("details", markup.tag("summary", "The whole trade"), inside))
