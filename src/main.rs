fn main() -> std::process::ExitCode {
    loopbook::cli::main()
}
