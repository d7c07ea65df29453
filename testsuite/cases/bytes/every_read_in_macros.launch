[k]
kernel = k
kernel.options = -DGAIN=1.5f -DBITS=8 -DSIGN= -DLAST=2 | -DGAIN=2.0f -DBITS=16 -DSIGN=unsigned -DLAST=3
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
