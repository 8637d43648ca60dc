//! The state of the screen, and who gets each input.

use color_eyre::Result;
use ratatui::layout::{Position, Rect};

use super::action::Action;
use super::context::{Context, Dialog, Flow, LoopRequest};
use super::dialogs::{Pager, help};
use super::events::Input;
use super::keymap::Key;
use super::tabs::{self, CheckPage, Tab, WhyPage};
use super::widgets::{Editor, Scroller, WHEEL_LINES};
use super::{git_commit, pinning, renaming, switching};
use crate::model::{Class, Doc, Phrase, Tone};
use crate::ops::cautions;
use crate::sys::text;

/// The pair, or the side of one, that the screen was asked to open on.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub native: Option<String>,
    pub class: Option<Class>,
    pub component: Option<String>,
}

impl Wanted {
    /// A filter that keeps the pairs with these sides.
    fn query(&self) -> String {
        let native = self.native.iter().map(|name| format!("/{}", name.trim_start_matches('/')));
        native.chain(self.component.iter().map(|name| format!("{name}$"))).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Default)]
pub struct Areas {
    pub titles: Vec<Rect>,
    pub detail: Rect,
    pub badge: Rect,
}

/// What can stand in place of the current tab. It has no title in the bar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Check,
    Why,
}

pub struct App {
    pub cx: Context,
    pub tabs: Vec<Box<dyn Tab>>,
    pub current: usize,
    pub check: CheckPage,
    why: WhyPage,
    pub page: Option<Page>,
    /// The last one takes the keys.
    pub dialogs: Vec<Box<dyn Dialog>>,
    /// Present while the filter is being typed.
    pub filter: Option<Editor>,
    pub detail: Scroller,
    /// Where things were at the last frame, for the mouse.
    pub areas: Areas,
    /// The tab and item that `detail` is scrolled for.
    detail_of: (&'static str, Option<String>),
}

impl App {
    pub fn new(mut cx: Context, wanted: &Wanted) -> App {
        pinning::begin(&mut cx);
        if let Some(caution) = cautions::of(&cx.workspace).first() {
            cx.say(Tone::Caution.of(caution));
        }
        let mut tabs = tabs::all(cx.is_installed());
        let names = wanted.native.as_deref().zip(wanted.component.as_deref());
        match names.and_then(|(native, component)| cx.workspace.listed_pair(native, wanted.class, component))
        {
            Some(pair) => cx.add_to_queue(pair),
            None => tabs[0].list_mut().filter(&wanted.query()),
        }
        let (current, check, why, page, dialogs, filter, detail, areas, detail_of) = Default::default();
        App { cx, tabs, current, check, why, page, dialogs, filter, detail, areas, detail_of }
    }

    pub fn tab(&self) -> &dyn Tab {
        match self.page {
            Some(Page::Check) => &self.check,
            Some(Page::Why) => &self.why,
            None => self.tabs[self.current].as_ref(),
        }
    }

    pub fn tab_mut(&mut self) -> (&mut dyn Tab, &mut Context) {
        let tab: &mut dyn Tab = match self.page {
            Some(Page::Check) => &mut self.check,
            Some(Page::Why) => &mut self.why,
            None => self.tabs[self.current].as_mut(),
        };
        (tab, &mut self.cx)
    }

    pub fn is_on_queue(&self) -> bool {
        self.current == 0 && self.page.is_none()
    }

    fn go_to(&mut self, tab: usize) {
        (self.current, self.page) = (tab % self.tabs.len(), None);
    }

    fn open_check(&mut self) {
        self.page = Some(Page::Check);
        self.check.list_mut().act(Action::Top);
    }

    /// Stays on the tab or the request that is shown, where the other side has it too.
    fn switch_source(&mut self) -> Result<()> {
        self.cx.switch_source()?;
        pinning::begin(&mut self.cx);
        let shown = self.tabs[self.current].title();
        (self.tabs, self.check) = (tabs::all(self.cx.is_installed()), CheckPage::default());
        self.current = self.tabs.iter().position(|tab| tab.title() == shown).unwrap_or(0);
        self.page.take_if(|page| *page == Page::Check);
        self.why.start_again();
        Ok(())
    }

    /// Every action that a key can mean on this tab.
    pub fn offered(&self) -> Vec<Action> {
        let own = self.tab().actions();
        let mut all = [&own, Action::MOVES, Action::BROWSING, Action::EVERYWHERE, Action::TERMINAL].concat();
        all.retain(|action| action.suits(&self.cx.workspace));
        all
    }

    /// Takes in what jobs and the last input have changed.
    pub fn refresh(&mut self) {
        self.cx.refresh_ranking();
        if self.dialogs.is_empty() && self.filter.is_none() {
            self.cx.run_on_done().into_iter().for_each(|ended| self.report(ended));
        }
        // A finished job may have brought a new inventory to rank.
        self.cx.refresh_ranking();
        self.cx.refresh_usage();
        if !self.cx.is_installed() {
            self.check.refresh(&mut self.cx);
        }
        if self.why.take_request() {
            self.page = Some(Page::Why);
        }
        if self.page == Some(Page::Why) {
            self.why.refresh(&mut self.cx);
        }
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            if index == self.current { tab.refresh(&mut self.cx) } else { tab.refresh_hidden(&mut self.cx) }
        }
        if let Some(pair) = self.cx.jump.take_if(|_| self.cx.ranking.scored().is_some()) {
            match self.tabs.iter_mut().position(|tab| tab.reveal(&pair, &mut self.cx)) {
                Some(holder) => self.go_to(holder),
                None => self.cx.say(format!("No tab lists {pair}.")),
            }
        }
        self.dialogs.append(&mut self.cx.opened);
        let shown = (self.tab().title(), self.tab().list().selected_key().map(str::to_owned));
        if shown != self.detail_of {
            (self.detail_of, self.detail) = (shown, Scroller::default());
        }
    }

    pub fn takes_text(&self) -> bool {
        self.dialogs.last().is_some_and(|dialog| dialog.takes_text())
    }

    pub fn handle(&mut self, input: Input) {
        if let Input::Key(key) = input {
            self.cx.message = None;
            match self.cx.keymap.action_while_typing(key, Action::TERMINAL) {
                _ if key == Key::INTERRUPT => return self.cx.request(LoopRequest::Quit),
                Some(Action::Suspend) => return self.cx.request(LoopRequest::Suspend),
                Some(_) => return self.cx.request(LoopRequest::Redraw),
                None => {}
            }
        }
        let handled = if self.dialogs.is_empty() { self.browse(input) } else { self.answer(&input) };
        self.report(handled);
    }

    pub fn edited_text(&mut self, edited: Result<String>) {
        match (edited, self.dialogs.last_mut()) {
            (Ok(text), Some(dialog)) => dialog.edited(&text, &mut self.cx),
            (edited, _) => self.report(edited.map(drop)),
        }
    }

    /// Shows a failure in full.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.cx.open(Pager::notice(Tone::Bad.of("That did not work"), Doc::from(format!("{error:#}"))));
        }
    }

    fn answer(&mut self, input: &Input) -> Result<()> {
        let Some(mut dialog) = self.dialogs.pop() else { return Ok(()) };
        match dialog.handle(input, &mut self.cx)? {
            Flow::Stay => self.dialogs.push(dialog),
            Flow::Back => {}
            Flow::Done => {
                self.dialogs.drain(..).chain([dialog]).for_each(|mut done| done.finish(&mut self.cx))
            }
        }
        Ok(())
    }

    fn browse(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Key(key) if self.filter.is_some() => self.type_filter(key),
            Input::Key(key) => match self.cx.keymap.action(key, &self.offered()) {
                Some(action) => return self.act(action),
                None => self.explain(key),
            },
            Input::Paste(pasted) => self.edit_filter(|editor| editor.insert(&text::one_line(&pasted))),
            Input::Click(at) => self.click(at),
            Input::Wheel(at, lines) if self.areas.detail.contains(at) => {
                self.detail.scroll(lines * WHEEL_LINES)
            }
            Input::Wheel(_, rows) => self.tab_mut().0.list_mut().scroll(rows),
            Input::Resize => {}
        }
        Ok(())
    }

    fn click(&mut self, at: Position) {
        let title = self.areas.titles.iter().position(|title| title.contains(at));
        self.filter = None;
        match title {
            Some(index) => self.go_to(index),
            None if self.areas.badge.contains(at) && self.cx.is_installed() => self.why.ask(&mut self.cx),
            None if self.areas.badge.contains(at) => self.open_check(),
            None => self.tab_mut().0.list_mut().click(at),
        }
    }

    /// Says why a key does nothing here. Other programs change panes on a digit.
    fn explain(&mut self, key: Key) {
        if self.cx.keymap.action(key, &[Action::BROWSING, Action::EVERYWHERE].concat()).is_some() {
            let other = if self.cx.is_installed() { "a repository" } else { "what is installed" };
            self.cx.say(
                Phrase::from(format!("That key is for {other}; "))
                    + self.cx.key(Action::Source)
                    + " switches.",
            );
        } else if key.character().is_some_and(|typed| typed.is_ascii_digit()) {
            let [first, .., last] = Action::VERDICTS.map(|verdict| self.cx.key(verdict));
            let tabs = self.cx.key(Action::NextTab) + " goes to the next tab.";
            self.cx.say(first + " to " + last + " give a verdict, as in the Queue; " + tabs);
        }
    }

    /// Goes from a failure of `check` to its case or its finding. False if no tab has it.
    fn follow_failure(&mut self) -> bool {
        let Some(failure) = self.check.selected() else { return true };
        self.cx.jump = failure.pair.clone();
        let holder = self.tabs.iter_mut().position(|tab| tab.reveal_finding(failure.gate, &failure.finding));
        holder.inspect(|&holder| self.go_to(holder)).is_some() || self.cx.jump.is_some()
    }

    fn type_filter(&mut self, key: Key) {
        let offered = [Action::Open, Action::Back, Action::Down, Action::Up];
        match self.cx.keymap.action_while_typing(key, &offered) {
            Some(Action::Open) => self.filter = None,
            Some(Action::Back) => {
                self.filter = None;
                self.tab_mut().0.list_mut().filter("");
            }
            Some(action) => self.tab_mut().0.list_mut().act(action),
            None => self.edit_filter(|editor| _ = editor.press(key)),
        }
    }

    fn edit_filter(&mut self, edit: impl FnOnce(&mut Editor)) {
        if let Some(editor) = &mut self.filter {
            edit(editor);
            let query = editor.text();
            self.tab_mut().0.list_mut().filter(&query);
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::NextTab => self.go_to(self.current + 1),
            Action::PreviousTab => self.go_to(self.current + self.tabs.len() - 1),
            Action::Check if self.page == Some(Page::Check) => self.page = None,
            Action::Check => self.open_check(),
            Action::Why => self.why.ask(&mut self.cx),
            Action::Source => self.switch_source()?,
            Action::Back if self.page.is_some() && self.tab().list().query().is_empty() => self.page = None,
            Action::Open if self.page == Some(Page::Check) && self.follow_failure() => {}
            Action::Filter => self.filter = Some(Editor::new(self.tab().list().query())),
            Action::ScrollDown => self.detail.scroll(WHEEL_LINES),
            Action::ScrollUp => self.detail.scroll(-WHEEL_LINES),
            _ => return self.act_on_tab(action),
        }
        Ok(())
    }

    fn act_on_tab(&mut self, action: Action) -> Result<()> {
        let offered = self.offered();
        let (tab, cx) = self.tab_mut();
        match action {
            Action::Mark | Action::MarkAll => tab.list_mut().act(action),
            Action::Skip => tab.act(action, cx).map(|()| tab.list_mut().act(Action::Down))?,
            Action::Rename => renaming::offer(tab.component(cx), cx)?,
            Action::Switch => switching::offer(tab.switchables(cx), tab.detail(cx), cx)?,
            _ if tab.actions().contains(&action) => tab.act(action, cx)?,
            Action::Help => cx.open(help(tab, &offered, cx)),
            Action::Quit => cx.request(LoopRequest::Quit),
            Action::Suspend => cx.request(LoopRequest::Suspend),
            Action::Redraw => cx.request(LoopRequest::Redraw),
            Action::Undo => cx.undo()?,
            Action::Redo => cx.redo()?,
            Action::GitCommit => git_commit::offer(cx)?,
            Action::Pin => pinning::offer(cx)?,
            Action::Reload => cx.reload().map(|()| cx.say("Read again."))?,
            Action::Back => tab.list_mut().back(),
            Action::Open => {
                let place = tab.place(cx).map(|place| place.to_string());
                let title = place.as_deref().or(tab.list().selected_key()).unwrap_or(tab.title());
                cx.open(Pager::new(title, tab.detail(cx)))
            }
            Action::ReadFile | Action::EditFile => match tab.place(cx) {
                Some(place) if action == Action::ReadFile => cx.open(Pager::file(&place, cx)?),
                Some(place) => cx.request(LoopRequest::EditFile(cx.locate(&place), place.line)),
                None => cx.say("There is no file here to open."),
            },
            _ => tab.list_mut().act(action),
        }
        Ok(())
    }
}
