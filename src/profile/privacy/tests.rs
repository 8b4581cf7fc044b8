use super::paths::shorten_all;
use super::*;
use crate::profile::{Function, Loop, Place, SourceExcerpt};

#[test]
fn shortens_paths_wherever_they_stand() {
    for (text, short) in [
        ("defined in /home/ada/my app/src/a.c:3-9.", "defined in src/a.c:3-9."),
        ("-I/home/ada/my app -I/opt/mpi/include -O2", "-I. -I…/include -O2"),
        ("-Wl,-rpath,/scratch/p12/lib:/u/x/lib64 --sysroot=/a/b", "-Wl,-rpath,…/lib:…/lib64 --sysroot=…/b"),
        ("cd /home/ada && ls ../../Users/bob/x.h", "cd … && ls …/x.h"),
        (r"-IC:\Users\ada\inc 'D:/work/a.c'", "-I…/inc '…/a.c'"),
        ("SSE/AVX, 1 / 2, https://maqao.org/doc/a.pdf", "SSE/AVX, 1 / 2, https://maqao.org/doc/a.pdf"),
    ] {
        assert_eq!(shorten_all(text, "/home/ada/my app", Cut::All).unwrap(), short);
    }
    assert_eq!(shorten_all("x = a /b/c; // /home/ada/notes", "", Cut::InCode).unwrap(), "x = a /b/c; // …/notes");
}

/// Where sites keep the files of the user `ada`, of the group `gen42`, and whether the layout tells her name.
const ACCOUNTS: [(&str, bool); 15] = [
    ("/scratch/ada", true),
    ("/gpfs/scratch/ada", true),
    ("/scratch/users/ada", true),
    ("/home/users/ada", true),
    ("/global/homes/a/ada", true),
    ("/home/ada@gen42.example", true),
    ("/ccc/work/cont003/gen42/ada", true),
    ("/ccc/cont003/home/gen42/ada", true),
    ("/lustre/fswork/projects/rech/gen42/ada", true),
    ("~ada", true),
    (r"C:\Users\ada", true),
    ("/mnt/c/Users/Jo Gen42", false),
    ("/gpfs/projects/gen42/ada", false),
    ("/lustre/ada", false),
    ("/work/ada", false),
];

#[test]
fn no_account_is_left_in_a_report() {
    for (account, tells_name) in ACCOUNTS {
        let neighbour = account.replace("ada", "bob").replace("42", "7");
        let files = [format!("{account}/app/a.c"), format!("{neighbour}/lib/b.h")];
        let at = |file| Loop { place: Some(Place { file, first: 1, last: 2 }), ..Loop::default() };
        let mut report = Report { loops: files.map(at).into(), ..Report::default() };
        let lines = vec![(1, format!("open(\"{account}/in.dat\"); // see {account}/notes"))];
        report.loops[0].listing.source.push(SourceExcerpt { is_newer: false, file: "a.c".into(), lines });
        report.runs.push(Run {
            name: format!("{account}/{}", if tells_name { "ada_run" } else { "run" }),
            flags: Some(format!("-I{account}/ -L{neighbour}/lib -O2")),
            command: Some(format!("mpirun {account}/bin/app")),
            ..Run::default()
        });
        Private::default().remove_from(&mut report);
        let everything = format!("{report:?}").to_lowercase();
        assert!(!["ada", "bob", "gen42", "gen7"].iter().any(|name| everything.contains(name)), "{everything}");
        assert_eq!(report.loops[0].place.as_ref().unwrap().file, "a.c");
        assert_eq!(report.runs[0].flags.as_deref(), Some("-I… -L…/lib -O2"));
    }
}

#[test]
fn no_folder_above_the_root_is_named() {
    assert_eq!(shorten_all("-I/vol/x/ada -I/vol/x/inc", "/vol/x/ada/app", Cut::All).unwrap(), "-I… -I…/inc");
}

#[test]
fn what_only_looks_like_an_account_stays() {
    let code = "common /scratch/a, /work/b; x = (y)/dx/dy/dz // https://example.org/projects/a/b";
    assert_eq!(shorten_all(code, "", Cut::InCode).unwrap(), code);
    assert_eq!(paths::users("/opt/app/user/solver.c /work/heat/a.c user/io/a.c"), [""; 0]);
    assert!(!paths::users("/home/ada/app/user/io/a.c /scratch/ada/app/user/io/a.c").contains(&"io"));
}

#[test]
fn commands_stay_distinct_without_their_homes() {
    assert_eq!(without_homes("/scratch/ada/old/app -i /home/ada/in /opt/x"), "~/old/app -i ~/in /opt/x");
}

#[test]
fn replaces_whole_names_only() {
    let mut private = Private::default();
    private.add_host("cn-12.lab.example");
    private.learn_from("-I/gpfs/home/ada/inc -I/home/user/solver/inc");
    let clean = |text: &str, kind| {
        let mut text = text.to_owned();
        private.remove_names(&mut text, kind);
        text
    };
    assert_eq!(clean("ada_on_cn-12-solver", Text::Label), "user_on_host-solver");
    assert_eq!(clean("ada@cn-12.lab.example: adapt ada_step cn-123", Text::Prose), "user@host: adapt ada_step cn-123");
}

#[test]
fn sources_are_relative_to_a_root_that_hides_every_user() {
    let files = ["/lustre/work/ada/app/src/a.c", "/lustre/work/ada/app/lib/b.c", "/lustre/work/bob/c.h", "a.c"];
    let at = |file: &str| Loop { place: Some(Place { file: file.into(), first: 1, last: 2 }), ..Loop::default() };
    let mut report = Report { loops: files.map(at).into(), ..Report::default() };
    Private::default().remove_from(&mut report);
    let files: Vec<_> = report.loops.iter().map(|code| code.place.as_ref().unwrap().file.as_str()).collect();
    assert_eq!(files, ["src/a.c", "lib/b.c", "c.h", "src/a.c"]);
}

#[test]
fn runs_keep_as_much_of_their_paths_as_tells_them_apart() {
    let mut runs =
        ["/home/ada/gcc/xp", "/home/ada/icx/xp/", "zen4/gcc"].map(|name| Run { name: name.into(), ..Run::default() });
    name_runs(&mut runs);
    assert_eq!(runs.map(|run| run.name), ["gcc/xp", "icx/xp", "zen4/gcc"]);
}

#[test]
fn the_programs_own_names_stay_when_an_account_or_a_host_has_them_too() {
    let place = Some(Place { file: "/scratch/kernel/app/src/kernel.c".into(), first: 1, last: 2 });
    let function = |name: &str| Function {
        key: format!("ada_app:{name}"),
        name: name.into(),
        module: Some("ada_app".into()),
        place: place.clone(),
        ..Function::default()
    };
    let functions = vec![function("kernel"), function("mesh::halo(int)"), function("skylake_step")];
    let mut report = Report { name: "kernel".into(), functions: functions.clone(), ..Report::default() };
    report.runs.push(Run {
        name: "ada_on_skylake".into(),
        flags: Some("-march=skylake -I/scratch/kernel/ -I/home/ada/inc -DON=skylake kernel.c halo.c".into()),
        ..Run::default()
    });
    report.runs[0].machine.microarchitecture = Some("skylake".into());
    let mut private = Private::default();
    ["halo", "skylake"].iter().for_each(|host| private.add_host(host));
    private.remove_from(&mut report);

    for (kept, given) in report.functions.iter().zip(&functions) {
        assert_eq!((&kept.key, &kept.name, &kept.module), (&given.key, &given.name, &given.module));
        assert_eq!(kept.place.as_ref().unwrap().file, "kernel.c");
    }
    let run = &report.runs[0];
    assert_eq!((report.name.as_str(), run.name.as_str()), ("kernel", "user_on_host"));
    assert_eq!(run.flags.as_deref(), Some("-march=skylake -I… -I…/inc -DON=host kernel.c halo.c"));
    assert_eq!(run.machine.microarchitecture.as_deref(), Some("skylake"));
}
