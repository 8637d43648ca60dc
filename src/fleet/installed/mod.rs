//! What is installed for one user and one project.
