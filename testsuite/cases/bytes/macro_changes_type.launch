[gain]
kernel = gain
kernel.options = -DGAIN=1.5f -DBITS=8 -DSIGN= | -DGAIN=2.0f -DBITS=16 -DSIGN=unsigned
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[gain_in_macro]
kernel = gain_in_macro
kernel.options = -DGAIN=1.5f -DBITS=8 -DSIGN= | -DGAIN=2.0f -DBITS=16 -DSIGN=unsigned
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[pasted]
kernel = pasted
kernel.options = -DGAIN=1.5f -DBITS=8 -DSIGN= | -DGAIN=2.0f -DBITS=16 -DSIGN=unsigned
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[sign_from_macro]
kernel = sign_from_macro
kernel.options = -DGAIN=1.5f -DBITS=8 -DSIGN= | -DGAIN=2.0f -DBITS=16 -DSIGN=unsigned
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
