//! Parallel jobs.

use super::*;

/// Over shared memory and the loopback interface only.
const MPIRUN: &str = "mpirun -n 2 --oversubscribe --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo";

#[test]
#[ignore = "needs Open MPI"]
fn open_mpi_outside_and_inside() {
    let place = built("mpicc -O2 -g", "ranks.c");
    for sampler in SAMPLERS {
        let record = format!("./loopbook record {sampler} -o profile --");
        for (line, files) in [(format!("{MPIRUN} {record} ./app"), 2), (format!("{record} {MPIRUN} ./app"), 1)] {
            place.run(&format!("rm -rf profile; {line}"), 0);
            assert_eq!(place.0.files("profile").len(), files);
            let run = place.exported("profile");
            let times = &place.marked_loop(&run, "ranks.c", "heavy")["per_thread_s"];
            assert_near(number(&times[0]), 0.2, 0.08);
            assert_near(number(&times[1]), 0.6, 0.08);
            assert_eq!(run["processes"], 2, "{line}");
            assert!(list(&run["categories"]).iter().any(|kind| kind["name"] == "MPI"), "{line}");
        }
    }
}

#[test]
fn each_task_of_a_slurm_step_writes_its_own_file() {
    let place = habits();
    let task = |index, options| {
        format!("SLURM_PROCID={index} SLURM_STEP_NUM_TASKS=3 ./loopbook record {options} -- ./app divide")
    };
    let (_, said) = place.run(&task(0, ""), 0);
    assert_holds(&said, &["When the job has ended", "loopbook build profile"]);
    assert!(!said.contains("of the job's"), "{said}");
    assert_eq!(place.run(&task(2, ""), 0).1, "");
    assert_eq!(place.exported("profile")["processes"], 2);
    assert_holds(&place.0.run(&["advise", "profile"]).stderr, &["2 of the job's 3 ranks"]);
    assert_holds(&place.run(&task(2, ""), 2).1, &["already holds a recording"]);
    assert_holds(&place.run(&task(1, "--repeat 2"), 2).1, &["put the launcher inside"]);
}
