//! The key that renames a component.

use color_eyre::Result;

use super::context::Context;
use crate::model::ComponentId;

pub fn offer(component: Option<ComponentId>, cx: &mut Context) -> Result<()> {
    if component.is_none() {
        cx.say("There is no skill, agent or command here to rename.");
    }
    Ok(())
}
