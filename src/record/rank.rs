//! Which process of a parallel job this is, by the variables that launchers set.

use crate::read::recording::Rank;

/// The variables for the rank and for the number of ranks. MPI's own come first, since `mpirun` may start its helpers
/// through `srun`. Slurm sets a rank in a batch script too, but a step's size only under `srun`.
const VARIABLES: [(&str, &str); 7] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("PALS_RANKID", "PMI_SIZE"),
    ("FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
];

/// `None` outside a job of several ranks.
pub(crate) fn rank_in(variable: impl Fn(&str) -> Option<String>) -> Option<Rank> {
    let number = |name| variable(name)?.parse().ok();
    let rank = VARIABLES.iter().find_map(|(index, count)| Some(Rank { index: number(index)?, count: number(count)? }));
    rank.filter(|rank| rank.count > 1 && rank.index < rank.count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launchers_give_a_rank_and_a_batch_script_does_not() {
        let rank = |settings: &str| {
            let value = |name: &str| settings.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
            rank_in(|name| value(name).map(str::to_owned)).map(|rank| (rank.index, rank.count))
        };
        assert_eq!(rank("SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=8"), Some((3, 8)));
        assert_eq!(rank("SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 PMI_RANK=40 PMI_SIZE=64"), Some((40, 64)));
        assert_eq!(rank("SLURM_PROCID=0 SLURM_NTASKS=8"), None);
        assert_eq!(rank("OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1"), None);
    }
}
