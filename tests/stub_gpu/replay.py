"""What the stub simulator does at a launch, in the simulation's folder: `replay.py [FAULT]`.

simulations.json holds lines from the logs of GPGPU-Sim 4.0.0 (commit 90ec3399) on its SM2_GTX480,
for the scattered input with 16 samples by 512 voxels, compiled by NVRTC 13.0. The run with an
interval of 12 also had half the unit's energy. The kernel and the interval choose what is replayed.
Q is computed here from the launch's own files. A fault applies only to a changed interval.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

options = Path("gpgpusim.config").read_text()
interval = re.search(r"-ptx_opcode_initiation_sfu (\d+)", options)
fault = sys.argv[1] if interval and len(sys.argv) > 1 else None
with open(os.environ["STUB_SIMULATOR_LAUNCHES"], "a") as launches:
    print(Path.cwd(), file=launches)

# These are the questions that GPGPU-Sim asks.
tools = Path(os.environ["CUDA_INSTALL_PATH"]) / "bin"
print(subprocess.getoutput(f"ldd program; {tools}/ptxas"))
ptx = Path(subprocess.getoutput(f"{tools}/cuobjdump -lptx").split(":")[1].strip()).read_text()
print(options, *(file.read_text() for file in Path().glob("*.xml")))

if unknown := re.search(r".*\bshf\..*" if fault != "syntax" else r".*sin\.approx.*", ptx):
    sys.exit(f"kernel.sm_75.ptx:70 Syntax error:\n\n   {unknown[0]}\n   ^\n")
if fault == "exit":
    sys.exit("GPGPU-Sim PTX: ERROR ** unknown instruction")
if fault == "hang":
    simulator = Path(f"/proc/{os.environ['STUB_SIMULATOR_PID']}")
    while simulator.exists():
        time.sleep(0.05)
    sys.exit()

recorded = json.loads(Path(__file__).with_name("simulations.json").read_text())
method = "__sinf" if "sin.approx" in ptx else "sinf"
run = recorded[f"{method}, interval {interval[1]}" if interval else method]
if fault != "silent":
    print("\n".join(run["stdout"]))
Path("gpgpusim_power_report__today.log").write_text("\n".join(run["power"]))

samples = np.fromfile("constants.bin", "f4").reshape(-1, 4).astype(float)
voxels = np.fromfile("input.bin", "f4").reshape(3, -1)
q = samples[:, 3] @ np.exp(2j * np.pi * samples[:, :3] @ voxels)
if fault == "wrong":
    q[100] += 0.01 * abs(q).max()
if fault != "unwritten":
    np.array([q.real, q.imag], "f4").tofile("device.bin")
