[two_variables]
kernel = two_variables
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[attribute]
kernel = attribute
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[early_caller]
kernel = early_caller
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[still_variable]
kernel = still_variable
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
