//! synergy
