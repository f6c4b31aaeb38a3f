"""plaudit beside its peers. Times move between runs, so each ratio is taken within one."""
