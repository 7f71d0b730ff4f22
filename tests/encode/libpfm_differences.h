{"x","x",0,false,""},
