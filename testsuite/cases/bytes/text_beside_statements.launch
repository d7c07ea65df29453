[k]
kernel = k
kernel.options = -DPLAIN | -DSALTED -DCHECK -DPENALTY -DHALF -DXOR -DTWO_LOOPS
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
