//! Every test of the public library and the command, as one program, which keeps the build short.

mod commands;
mod common;
mod compare;
mod ensembles;
mod explain;
mod format;
mod format_data;
mod format_properties;
mod grids;
mod ilp;
mod logic;
mod logic_data;
mod logic_scale;
mod logic_solvers;
mod measures;
mod measures_human;
mod pinned;
mod public_data;
mod rare_puzzles;
mod run_folder;
mod sat;
mod solvers;
mod stochastic;
mod sweep;
mod sweep_measures;
mod symmetry;
