"""The demo on a machine that has never seen the sources, Swift or a network."""
from bank import INSTALL, deliver


def test_the_demo_runs_from_the_package_alone(machine, later_release):
    deliver(later_release, machine)
    machine.shell("tar -xf vitakyc_*.offline.tar")
    INSTALL.follow("The demo", machine)
    machine.shell("""useradd --create-home visitor
        runuser -u visitor -- sh -c 'cd && vitakyc demo --dir "my demo" --once'""")
