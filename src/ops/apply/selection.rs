//! Which rows of a plugin a person means, and which of them a routing split is for.

use color_eyre::Result;
use color_eyre::eyre::bail;

use super::{Request, prepare, rows_of, store};
use crate::bake::Skip;
use crate::model::{Class, Pair, Routing, Row};
use crate::ops::workspace::Workspace;
use crate::ops::wrong_call::WrongCall;

/// As typed. With neither `native` nor `component`, every row of the plugin.
#[derive(Debug, Default)]
pub struct RowSelection {
    pub native: Option<String>,
    pub component: Option<String>,
    pub theirs: Option<String>,
    pub ours: Option<String>,
}

impl RowSelection {
    pub fn request(&self, workspace: &Workspace, plugin: &str) -> Result<Request> {
        let mut request = Request { plugin: plugin.to_owned(), ..Request::default() };
        store(workspace)?;
        super::plugin(&workspace.fleet, plugin)?;
        if self.native.is_some() || self.component.is_some() {
            request.only = Some(self.pairs(workspace, plugin)?);
        }
        if self.theirs.is_none() && self.ours.is_none() {
            return Ok(request);
        }
        // A split is about one pair: the one that was named, or else the only one that lacks it.
        let unsplit = prepare(workspace, &request)?.unsplit();
        let bakeable =
            || rows_of(workspace, plugin).filter(|row| Skip::of(row).is_none()).map(Row::pair).collect();
        let pairs =
            request.only.clone().or((!unsplit.is_empty()).then_some(unsplit)).unwrap_or_else(bakeable);
        if pairs.len() > 1 {
            let fits = pairs.iter().map(Pair::to_string).collect::<Vec<_>>().join(", ");
            bail!(WrongCall(format!(
                "--theirs and --ours are for one row; pick it with --native and --component from {fits}"
            )));
        }
        let split = Routing { theirs: self.theirs.clone(), ours: self.ours.clone(), writes: None };
        request.splits.extend(pairs.into_iter().map(|pair| (pair, split.clone())));
        Ok(request)
    }

    fn pairs(&self, workspace: &Workspace, plugin: &str) -> Result<Vec<Pair>> {
        let qualified =
            |name: &String| if name.contains([':', '/']) { name.clone() } else { format!("{plugin}:{name}") };
        let component =
            self.component.as_ref().map(|name| workspace.fleet.lookup(&qualified(name), None)).transpose()?;
        if let Some(id) = component.map(|component| &component.id).filter(|id| id.plugin != plugin) {
            bail!(WrongCall(format!(
                "{id} is not in the plugin `{plugin}`; apply takes one plugin at a time"
            )));
        }
        let typed = self.native.as_deref().map(|name| name.trim_start_matches('/'));
        let surface = typed.and_then(|name| workspace.inventory.resolve(name, None));
        let is_theirs = |native: &str| {
            typed.is_none_or(|name| name == native) || surface.is_some_and(|it| it.name == native)
        };
        let is_ours = |id| {
            component.is_none_or(|one| workspace.fleet.component(id).is_some_and(|own| own.id == one.id))
        };
        let fits =
            rows_of(workspace, plugin).filter(|row| is_theirs(&row.native.name) && is_ours(&row.component));
        let pairs: Vec<Pair> = fits.map(Row::pair).collect();
        match (typed, component) {
            _ if !pairs.is_empty() => Ok(pairs),
            (Some(name), Some(component)) => {
                let class = surface.map_or(Class::SessionSkill, |surface| surface.class);
                Ok(vec![Pair { native: name.to_owned(), component: component.id.clone(), class }])
            }
            _ => Err(WrongCall(format!("`{plugin}` has no row for that; rule on the pair first")).into()),
        }
    }
}
